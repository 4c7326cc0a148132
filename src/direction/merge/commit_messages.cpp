#include "direction/merge/commit_messages.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t longest_subject = 72;

std::string verb_for(const std::vector<TreeChange>& changes) {
  if (std::ranges::none_of(changes, &GitEntry::exists, &TreeChange::before)) return "Add";
  return std::ranges::none_of(changes, &GitEntry::exists, &TreeChange::after) ? "Remove" : "Update";
}

/// "a", "a and b", "a, b and c".
std::string in_words(std::vector<std::string> items) {
  const std::string last = std::move(items.back());
  items.pop_back();
  return items.empty() ? last : fmt::format("{} and {}", join(items, ", "), last);
}

std::string common_folder(const std::vector<std::string>& paths) {
  fs::path folder = fs::path(paths.front()).parent_path();
  const auto holds = [&](const std::string& path) { return path.starts_with(folder.native() + '/'); };
  while (!folder.empty() && !std::ranges::all_of(paths, holds)) folder = folder.parent_path();
  return folder;
}

/// What earlier squashes have said already: all up to the newest merge after which the direction had nothing but the
/// mainline, and the squashes since that were undone.
std::vector<std::string> earlier_squashes(const Git& git, const MergeStep& step) {
  const std::string merges = git.run({"rev-list", "--first-parent", "--merges", "--no-commit-header",
                                      "--format=%H %T %P %s", step.head, "^" + step.mainline_from, "--"});
  std::vector<std::string> found;
  for (const std::string_view line : split(merges, '\n')) {
    const auto ids = split(line, ' ');
    const std::string merged(ids.at(3));
    if (tree_of(git, merged) != ids[1]) continue;
    if (is_ancestor(git, merged, step.mainline_from)) {
      found.emplace_back(ids[0]);
      break;
    }
    if (line.ends_with(merge_message(step, MergeKind::sync))) found.push_back(merged);
  }
  return found;
}

}  // namespace

std::string subject_for_changes(const std::vector<TreeChange>& changes) {
  if (changes.empty()) return "Change nothing";
  const std::vector<std::string> paths = paths_of(changes);
  std::vector<std::string> names;
  for (const std::string& path : paths) {
    std::string name = fs::path(path).filename();
    if (names.size() < longest_subject) names.push_back(std::move(name));
  }
  const std::string verb = verb_for(changes);
  const std::string count = counted(paths.size(), "file");
  const std::string folder = common_folder(paths);
  const std::string in_short = folder.empty() ? count : count + " in " + folder;
  for (const std::string& what : {in_words(paths), in_words(names), in_short}) {
    std::string subject = fmt::format("{} {}", verb, what);
    const bool is_plain = printable(valid_utf8(subject)) == subject && subject.find('\n') == std::string::npos;
    if (is_plain && subject.size() <= longest_subject) return subject;
  }
  return fmt::format("{} {}", verb, count);
}

std::string subject_in_goal(std::string_view goal) {
  static const RE2 title(R"((\p{Lu}|[a-z]+(\([^)]+\))?!?: )[^\p{C}?!@*]+)");
  static const RE2 talk(R"((?i)\b(i|me|my|we|us|our|you|your|let's|please|pls|thanks)\b|\. |:$)");
  const auto lines = split(trim(goal), '\n');
  if (lines.empty() || (lines.size() > 1 && !trim(lines[1]).empty())) return {};
  std::string line(trim(lines.front()));
  if (line.ends_with('.')) line.pop_back();
  return line.size() <= longest_subject && RE2::FullMatch(line, title) && !RE2::PartialMatch(line, talk) ? line : "";
}

std::string subject_of_work(const Direction& direction, const MergeStep& step, const std::vector<TreeChange>& changes) {
  std::string subject = step.head == step.worktree.base_commit ? subject_in_goal(direction.goal) : "";
  return subject.empty() ? subject_for_changes(changes) : subject;
}

std::string squash_message(const Git& git, const Direction& direction, const RepositoryMerge& merge) {
  const MergeStep& step = merge.step;
  std::vector<std::string> log{"log", "--no-show-signature", "--no-merges", "--reverse",
                               "-z",  "--format=%B",         step.head,     "^" + step.mainline_from};
  for (const std::string& squashed : earlier_squashes(git, step)) log.push_back("^" + squashed);
  log.emplace_back("--");
  const std::string output = git.run(log);
  const auto messages = split(output, '\0');
  if (messages.empty())
    return subject_of_work(direction, step, tree_changes(git, step.mainline_from, step.merged_tree));
  if (messages.size() == 1) return std::string(trim(messages.front()));
  const auto subject_of = [](std::string_view message) { return message.substr(0, message.find('\n')); };
  std::string text = fmt::format("{}\n", subject_of(messages.front()));
  for (const std::string_view message : messages) text += fmt::format("\n* {}", subject_of(message));
  return text;
}

std::string merge_message(const MergeStep& step, MergeKind kind) {
  if (kind == MergeKind::merge) return fmt::format("Merge branch '{}'", step.worktree.branch);
  return step.target_branch.empty()
             ? fmt::format("Merge commit '{:.10}' into {}", step.mainline_from, step.worktree.branch)
             : fmt::format("Merge branch '{}' into {}", step.target_branch, step.worktree.branch);
}

std::string mediation_paragraphs(const RepositoryMerge& merge) {
  std::string text;
  if (!merge.trial.clean) text += "\n\nConflicts resolved by an agent: " + some_paths(merge.trial.conflicted_paths());
  if (!merge.mediator_changes.empty()) text += "\n\nAlso changed by that agent: " + some_paths(merge.mediator_changes);
  return text;
}

}  // namespace banyan
