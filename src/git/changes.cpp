#include "git/changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "git/trees.h"

namespace banyan {
namespace {

FileState state_of_letter(char letter) {
  const std::size_t index = std::string_view(".MTADRC").find(letter);
  return index == std::string_view::npos ? FileState::modified : static_cast<FileState>(index);
}

/// What follows the first `count` fields. A path is last, and may hold spaces.
std::string_view after_fields(std::string_view record, int count) {
  for (; count > 0; --count) {
    const std::size_t space = record.find(' ');
    if (space == std::string_view::npos) throw Error(ErrorKind::failed, "git printed a status that cannot be read");
    record.remove_prefix(space + 1);
  }
  return record;
}

void read_branch_header(std::string_view record, RepositoryStatus& status) {
  const std::string_view value = after_fields(record, 2);
  if (record.starts_with("# branch.oid ") && value != "(initial)") status.head = value;
  if (record.starts_with("# branch.head ") && value != "(detached)") status.branch = value;
  if (record.starts_with("# branch.upstream ")) {
    status.upstream = value;
    status.upstream_gone = true;
  }
  if (record.starts_with("# branch.ab ")) {
    status.upstream_gone = false;
    status.ahead = leading_number(value.substr(value.find('+') + 1));
    status.behind = leading_number(value.substr(value.find('-') + 1));
  }
}

StatusEntry tracked_entry(std::string_view record, int fields_before_path) {
  StatusEntry entry{.path = std::string(after_fields(record, fields_before_path))};
  entry.code = record.substr(2, 2);
  if (record.front() == 'u') {
    entry.unstaged = FileState::conflicted;
    return entry;
  }
  entry.staged = state_of_letter(entry.code[0]);
  entry.unstaged = state_of_letter(entry.code[1]);
  std::ranges::replace(entry.code, '.', ' ');
  return entry;
}

RepositoryStatus ask_for_status(const Git& git, const std::vector<std::string>& paths, const RunOptions& options,
                                StatusPart part) {
  const char* counting = part == StatusPart::whole ? "--ahead-behind" : "--no-ahead-behind";
  std::vector<std::string> arguments{"status", "--porcelain=v2",        "-z", "--branch",
                                     counting, "--untracked-files=all", "--"};
  arguments.insert(arguments.end(), paths.begin(), paths.end());
  const ProcessResult result = git.try_run(arguments, options);
  git.require_success(result, options);
  RepositoryStatus status = parse_status(result.out);
  status.warnings = utf8_prefix(trim(result.err), 1000);
  return status;
}

}  // namespace

std::string_view name_of(FileState state) {
  constexpr std::array<std::string_view, 9> names{"unchanged", "modified", "type changed", "added",    "deleted",
                                                  "renamed",   "copied",   "conflicted",   "untracked"};
  return names.at(static_cast<std::size_t>(state));
}

RepositoryStatus parse_status(std::string_view porcelain) {
  RepositoryStatus status;
  const auto records = split(porcelain, '\0');
  for (std::size_t at = 0; at < records.size(); ++at) {
    const std::string_view record = records[at];
    if (record.starts_with("# branch.")) read_branch_header(record, status);
    if (record.starts_with("1 ")) status.entries.push_back(tracked_entry(record, 8));
    if (record.starts_with("u ")) status.entries.push_back(tracked_entry(record, 10));
    if (record.starts_with("? ")) {
      status.entries.push_back({.path = std::string(record.substr(2)), .unstaged = FileState::untracked, .code = "??"});
    }
    if (record.starts_with("2 ") && ++at < records.size()) {
      status.entries.push_back(tracked_entry(record, 9));
      status.entries.back().original_path = records[at];
    }
  }
  return status;
}

RepositoryStatus read_status(const Git& git, const std::vector<std::string>& paths, const std::stop_token& stop,
                             StatusPart part) {
  return ask_for_status(git, paths, {.stop = stop}, part);
}

RepositoryStatus read_status_with_index(const Git& git, const std::vector<std::string>& paths, std::string index,
                                        const std::stop_token& stop, StatusPart part) {
  // A file in the git directory would be copied to each view.
  return ask_for_status(git_on_plain_index(git, "/proc/self/fd/0"), paths, {.input = std::move(index), .stop = stop},
                        part);
}

std::vector<std::string> patch_options(const std::string& label_prefix) {
  return {"--no-color",
          "--no-ext-diff",
          "--no-textconv",
          "--submodule=short",
          "--find-renames",
          "--relative",
          "--src-prefix=" + label_prefix,
          "--dst-prefix=" + label_prefix};
}

std::string empty_tree(const Git& git) { return std::string(trim(git.run({"hash-object", "-t", "tree", "--stdin"}))); }

std::string new_file_patch(const std::string& label, std::string_view mode, std::string_view content) {
  std::string patch = fmt::format("diff --git {0} {0}\nnew file mode {1}\n", label, mode);
  if (content.empty()) return patch;
  if (looks_binary(content)) return patch + fmt::format("Binary files /dev/null and {} differ\n", label);
  const auto lines = split(content, '\n');
  patch += fmt::format("--- /dev/null\n+++ {}\n@@ -0,0 +1{} @@\n", label,
                       lines.size() == 1 ? "" : fmt::format(",{}", lines.size()));
  for (const std::string_view line : lines) patch.append("+").append(line).append("\n");
  return content.ends_with('\n') ? patch : patch + "\\ No newline at end of file\n";
}

}  // namespace banyan
