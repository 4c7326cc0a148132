#pragma once

#include "checkpoint/checkpoints.h"
#include "scope/location.h"
#include "session/session.h"

namespace banyan {

/// A session's files as checkpoints see them, under the settings of the moment. It does not need the session to live.
class CapturedScope {
 public:
  explicit CapturedScope(const SessionScope& session, std::vector<CapturedRoot> vanished = {});
  CapturedScope(const CapturedScope&) = delete;
  CapturedScope& operator=(const CapturedScope&) = delete;

  const Boundary& boundary() const { return boundary_; }
  const CaptureSource& source() const { return source_; }
  CheckpointOrigin origin(CheckpointReason reason, std::string label) const;

  Checkpoint capture() const { return checkpoints_.capture(source_); }
  Checkpoint create(CheckpointReason reason, std::string label) const;

  /// What the checkpoint does not cover beyond rebuildable folders, as sentences for the user.
  std::vector<std::string> gaps(const Checkpoint& checkpoint) const;

 private:
  Checkpoints& checkpoints_;
  Boundary boundary_;
  CaptureSource source_;
  CheckpointOrigin origin_;
};

/// Takes the roots whose directories have gone out of a past turn's scope, and returns the writable ones.
std::vector<CapturedRoot> take_vanished_roots(Scope& scope);

/// Whether the scope has a writable root at this path. Turns and checkpoints belong to a scope by that alone, so other
/// worktrees of the same projects have histories of their own.
bool writes_root_at(const Scope& scope, const fs::path& path);
bool belongs_to(const Checkpoint& checkpoint, const Scope& scope);

/// The setting `checkpoints.NAME`, or its default. Throws if it is out of range.
std::int64_t checkpoint_setting(const Settings& settings, std::string_view name);

}  // namespace banyan
