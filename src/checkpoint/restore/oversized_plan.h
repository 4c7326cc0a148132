#pragma once

#include "checkpoint/restore/root_draft.h"

namespace banyan {

/// Decides about what a checkpoint left out for its size.
class OversizedPlanner {
 public:
  OversizedPlanner(RootDraft& draft, Oversized& oversized) : draft_(draft), oversized_(oversized) {}

  /// What a turn made too large is copied after all, so that it can be replaced. Returns it once that is done.
  std::optional<StoredEntry> adopt(const std::string& path, const StoredEntry& from, const StoredEntry& to);

  /// Leaves alone a path whose wanted version is not held.
  void pass_over(const std::string& path, const FileVersion& from, const FileVersion& to);

  void finish();

 private:
  RootDraft& draft_;
  Oversized& oversized_;
  std::map<std::string, EntryKind> unheld_targets_;
};

}  // namespace banyan
