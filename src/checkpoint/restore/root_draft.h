#pragma once

#include <fmt/format.h>

#include "checkpoint/restore/restore_plan.h"
#include "checkpoint/stored_tree.h"

namespace banyan {

/// One root's part of a plan, while its planners work on it. Paths are relative to the root.
struct RootDraft {
  TreeReader& trees;
  const PlanRequest& request;
  const CapturedRoot& root;
  RestorePlan& plan;
  const StoredEntry present = top_entry(root);
  StoredEntries starts;  // of each transition so far
  StoredEntries targets;
  std::set<std::string> given_up;
  std::map<std::string, FileChange> steps;

  FileChange change(const std::string& path, const FileVersion& before, const FileVersion& after,
                    bool ignored = false) const {
    return {root.name, root.path, path, before, after, ignored};
  }

  void skip(const std::string& path, SkipCause kind, std::string cause) {
    if (given_up.insert(path).second) plan.skipped.push_back({root.name + ':' + path, kind, std::move(cause)});
    steps.erase(path);
  }

  void skip_unheld(const std::string& path, EntryKind kind) {
    skip(path, SkipCause::not_held, fmt::format("the checkpoint does not hold it, since it was {}", name_of(kind)));
  }

  std::string content_of(const FileVersion& version) const {
    const auto made = plan.made.find(version.content);
    return made != plan.made.end() ? made->second : trees.objects().read(stored_id(version.content));
  }
};

}  // namespace banyan
