#pragma once

#include <functional>

#include "checkpoint/checkpoints.h"
#include "direction/direction.h"
#include "files/writer.h"
#include "git/git.h"
#include "scope/location.h"

namespace banyan {

class Database;

enum class MergeKind { merge, sync };
BOOST_DESCRIBE_ENUM(MergeKind, merge, sync);

inline std::string_view name_of(MergeKind kind) { return kind == MergeKind::merge ? "merge" : "sync"; }
inline TurnKind turn_kind_of(MergeKind kind) { return kind == MergeKind::merge ? TurnKind::merge : TurnKind::sync; }

/// The mainline or the direction, as a merge reaches it.
struct MergeSide {
  std::function<Git(const fs::path&)> git;        // sandboxed to this side, with hooks off
  std::function<Git(const fs::path&)> users_git;  // likewise, with hooks on and able to sign
  Boundary boundary;
  /// Makes what changes on this side a turn, for as long as the result is held.
  std::function<std::shared_ptr<void>(MergeKind)> begin_turn;
  // For one that a crash has left open.
  std::function<void()> close_cut_off_turn;
  std::function<void()> forget_cut_off_turn;
};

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

  Checkpoint capture() const { return checkpoints.capture(*files); }
  CheckpointOrigin origin(Occasion when, MergeKind kind) const {
    return {direction.workspace_id, "", CheckpointReason{when, turn_kind_of(kind)}, direction.name};
  }
  Checkpoint save(const Checkpoint& captured, Occasion when, MergeKind kind) const {
    return checkpoints.save(captured, origin(when, kind));
  }
};

}  // namespace banyan
