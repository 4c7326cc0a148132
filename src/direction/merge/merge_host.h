#pragma once

#include <functional>
#include <map>

#include "checkpoint/checkpoints.h"
#include "direction/direction.h"
#include "files/writer.h"
#include "git/changes.h"
#include "scope/location.h"

namespace banyan {

class Database;

enum class MergeKind { merge, sync };
BOOST_DESCRIBE_ENUM(MergeKind, merge, sync);

inline std::string_view name_of(MergeKind kind) { return kind == MergeKind::merge ? "merge" : "sync"; }
inline TurnKind turn_kind_of(MergeKind kind) { return kind == MergeKind::merge ? TurnKind::merge : TurnKind::sync; }

/// What the user's settings may ask of a commit. Most ask nothing, which spares finding out exactly.
struct Customs {
  bool may_have_hooks = true;
  bool may_sign = true;

  bool ask_nothing() const { return !may_have_hooks && !may_sign; }
};

/// The mainline or the direction, as a merge reaches it.
struct MergeSide {
  std::function<Git(const fs::path&)> git;  // sandboxed to this side, with hooks off
  std::function<RepositoryStatus(const fs::path&)> status;
  /// Has the repositories take in what git in the sandbox has done, so that their files can be read.
  std::function<void()> carry_out;
  /// Also puts the user's hooks, name and signing back, whatever sessions have made of them.
  std::function<Customs(const fs::path&)> customs;
  std::function<Git(const fs::path&)> users_git;  // sandboxed too, with hooks on and able to sign
  Boundary boundary;
  /// Makes what changes on this side a turn, for as long as the result is held.
  std::function<std::shared_ptr<void>(MergeKind)> begin_turn;
  // For one that a crash has left open.
  std::function<void()> close_cut_off_turn;
  std::function<void()> forget_cut_off_turn;
};

/// Commits to take in, by the path of the worktree.
struct MergeSource {
  std::string name;  // as in origin/main
  std::string commit;
};
using MergeSources = std::map<fs::path, MergeSource>;

/// What a merge is handed by the layers that know sessions.
struct MergeHost {
  Database& database;
  Directories directories;
  FileWriter& writer;
  RootLocks& merging;
  Direction direction;
  MergeSide mainline;
  MergeSide inside;
  Checkpoints& checkpoints;
  std::shared_ptr<const CaptureSource> files;  // all of the direction's worktrees, and nothing else
  bool sandboxed = true;
  bool has_private_refs = true;  // so that what is committed inside can be told from what the user commits
  std::function<void(const std::string&)> notice;
  MergeSources sources;  // if there are any, a sync takes these in place of the mainline

  Checkpoint capture() const { return checkpoints.capture(*files); }
  CheckpointOrigin origin(Occasion when, MergeKind kind) const {
    return {direction.workspace_id, "", CheckpointReason{when, turn_kind_of(kind)}, direction.name};
  }
  Checkpoint save(const Checkpoint& captured, Occasion when, MergeKind kind) const {
    return checkpoints.save(captured, origin(when, kind));
  }
};

}  // namespace banyan
