#include "turn/git_summary.h"

#include <fmt/format.h>

#include "base/mapped.h"
#include "base/text.h"
#include "git/refs.h"

namespace banyan {
namespace {

constexpr std::size_t git_lines_of_a_kind = 10;

std::string shown_ref_value(const std::string& value) {
  return value.starts_with("ref: ") ? short_ref_name(value.substr(5)) : value.substr(0, 10);
}

GitLine line_for_ref(const RefChange& ref) {
  std::string name = short_ref_name(ref.name);
  if (ref.name.starts_with("refs/heads/")) name.insert(0, "branch ");
  if (ref.name.starts_with("refs/tags/")) name.insert(0, "tag ");
  if (ref.before.empty()) return {"added", fmt::format("{} at {}", name, shown_ref_value(ref.after))};
  if (ref.after.empty()) return {"deleted", fmt::format("{}, which was at {}", name, shown_ref_value(ref.before))};
  return {"moved", fmt::format("{} from {} to {}", name, shown_ref_value(ref.before), shown_ref_value(ref.after))};
}

std::vector<GitLine> lines_for(const GitChange& change) {
  std::vector<GitLine> lines;
  const auto add_some = [&](const auto& items, const auto& line_for) {
    for (std::size_t i = 0; i < std::min(items.size(), git_lines_of_a_kind); ++i) lines.push_back(line_for(items[i]));
    if (items.size() > git_lines_of_a_kind)
      lines.push_back({"", fmt::format("… and {} more", items.size() - git_lines_of_a_kind)});
  };
  if (change.made || change.deleted)
    lines.push_back({change.made ? "added" : "deleted", "the repository, with its history"});
  add_some(change.commits, [](const NewCommit& commit) {
    return GitLine{"commit", fmt::format("{} {}", commit.id.substr(0, 10), utf8_prefix(commit.subject, 100))};
  });
  add_some(change.refs, line_for_ref);
  add_some(change.stashes_dropped,
           [](const std::string& message) { return GitLine{"deleted", "stash \"" + message + '"'}; });
  add_some(change.stashes_added,
           [](const std::string& message) { return GitLine{"added", "stash \"" + message + '"'}; });
  if (change.staged_paths > 0) lines.push_back({"modified", "the index, in " + counted(change.staged_paths, "path")});
  if (change.operation_changed) {
    const bool goes_on = change.operation_before == change.operation_after;
    if (!goes_on && !change.operation_before.empty())
      lines.push_back({"ended", "a stopped " + change.operation_before});
    if (!change.operation_after.empty())
      lines.push_back({goes_on ? "modified" : "added", "a stopped " + change.operation_after});
    if (goes_on && change.operation_after.empty()) lines.push_back({"modified", "what git keeps for the next commit"});
  }
  add_some(change.files, [](const std::string& path) { return GitLine{"modified", ".git/" + path}; });
  if (change.history_lost) lines.push_back({"deleted", "history: objects or lines of a reflog"});
  if (change.history_regained) lines.push_back({"added", "history that had gone"});
  return lines;
}

}  // namespace

std::string list_git_changes(const std::vector<GitChange>& changes) {
  std::string listed;
  for (const GitChange& change : changes) {
    listed += fmt::format("  {}:\n", change.repository);
    for (const auto& [status, text] : lines_for(change)) listed += fmt::format("    {:8}  {}\n", status, text);
  }
  return printable(listed);
}

ShownGitChange json_view(const GitChange& change) {
  std::vector<ShownRef> refs = mapped(change.refs, [](const RefChange& ref) {
    return ShownRef{ref.name, unless_empty(ref.before), unless_empty(ref.after)};
  });
  return {change.repository,      change.commits,      std::move(refs),  change.stashes_added,
          change.stashes_dropped, change.staged_paths, lines_for(change)};
}

}  // namespace banyan
