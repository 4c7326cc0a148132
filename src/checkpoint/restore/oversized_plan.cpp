#include "checkpoint/restore/oversized_plan.h"

namespace banyan {

std::optional<StoredEntry> OversizedPlanner::adopt(const std::string& path, const StoredEntry& from,
                                                   const StoredEntry& to) {
  StoredEntry present = draft_.trees.find(draft_.present, path);
  const bool is_held = draft_.request.source.insisted.contains(draft_.root.path / path) && is_covered(present.kind);
  const bool is_unchanged = is_held || present.id == from.id || unheld_targets_.erase(path) > 0;
  if (!is_covered(to.kind)) {
    // An earlier stretch may have it from before it grew.
    if (is_unchanged) unheld_targets_[path] = to.kind;
    if (!is_unchanged) draft_.skip_unheld(path, to.kind);
  } else if (is_held) {
    unheld_targets_.erase(path);
    return present;
  } else if (present.kind == EntryKind::absent) {
    return present;
  } else if (is_unchanged && from.size < INT64_MAX &&
             (to.kind != EntryKind::absent ||
              (draft_.request.reverting && from.size <= draft_.request.source.limits.one_deletion))) {
    (to.kind == EntryKind::absent ? oversized_.deleted : oversized_.replaced).insert(draft_.root.path / path);
    draft_.skip(path, SkipCause::not_held, "Banyan has no copy of it as it is now, since it is too large");
  } else if (present.version() != to.version()) {
    draft_.skip(path, is_unchanged ? SkipCause::not_held : SkipCause::changed_since,
                is_unchanged ? "it is too large to keep a copy of" : "it has changed since");
  }
  return std::nullopt;
}

void OversizedPlanner::pass_over(const std::string& path, const FileVersion& from, const FileVersion& to) {
  oversized_.any_went = oversized_.any_went || (to.kind == EntryKind::too_large && !from.exists());
  draft_.skip_unheld(path, to.kind);
}

void OversizedPlanner::finish() {
  for (const auto& [path, to] : unheld_targets_) draft_.skip_unheld(path, to);
}

}  // namespace banyan
