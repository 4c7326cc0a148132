#include "turn/change_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/mapped.h"
#include "base/text.h"
#include "git/patch.h"

namespace banyan {
namespace {

constexpr std::size_t summary_files_shown = 20;
constexpr std::size_t summary_ignored_shown = 5;
constexpr std::size_t summary_files_stored = 1000;

std::vector<std::span<const FileChange>> runs_of_one_root(const std::vector<FileChange>& files) {
  std::vector<std::span<const FileChange>> runs;
  for (auto first = files.begin(); first != files.end();) {
    const auto end = std::find_if(first, files.end(), [&](const FileChange& file) { return file.root != first->root; });
    runs.emplace_back(first, end);
    first = end;
  }
  return runs;
}

std::string change_line(const FileChange& change) {
  const FileVersion& last = change.after.exists() ? change.after : change.before;
  std::string line = fmt::format("{:8}  {}{}", word_of(status_of(change)), quoted_path(change.path),
                                 last.kind == EntryKind::directory ? "/" : "");
  if (!change.is_covered()) {
    const FileVersion& missing = change.after.is_covered() ? change.before : change.after;
    line += fmt::format(" (not covered: {})", name_of(missing.kind));
  } else if (change.before.exists() && change.after.exists()) {
    if (change.before.kind != change.after.kind) {
      line += fmt::format(" ({} to {})", name_of(change.before.kind), name_of(change.after.kind));
    } else if (change.before.mode != change.after.mode) {
      line += fmt::format(" ({:o} to {:o})", change.before.mode, change.after.mode);
    }
  }
  return line;
}

/// A line for each thing that happened to them, since logs and outputs are mostly of no interest.
std::string describe_ignored(const std::vector<FileChange>& files) {
  std::string text;
  using enum ChangeStatus;
  for (const ChangeStatus status : {deleted, modified, added, mode}) {
    std::vector<FileChange> alike;
    std::ranges::copy_if(files, std::back_inserter(alike),
                         [&](const FileChange& file) { return status_of(file) == status; });
    if (alike.empty()) continue;
    text += fmt::format("Ignored files {}: {}.\n", status == mode ? "with another mode" : word_of(status),
                        name_files(alike, summary_ignored_shown));
  }
  return text;
}

std::optional<ShownVersion> shown_version(const FileVersion& version) {
  if (!version.exists()) return std::nullopt;
  return ShownVersion{std::string(name_of(version.kind)), fmt::format("{:o}", version.mode), version.size};
}

}  // namespace

ChangeStatus status_of(const FileChange& change) {
  if (!change.before.exists()) return ChangeStatus::added;
  if (!change.after.exists()) return ChangeStatus::deleted;
  const bool same_content = change.before.kind == change.after.kind && change.before.content == change.after.content;
  return change.is_covered() && same_content ? ChangeStatus::mode : ChangeStatus::modified;
}

std::string list_by_root(const std::vector<FileChange>& files, std::size_t limit, bool numbered) {
  std::string text;
  const std::size_t width = std::to_string(files.size()).size();
  for (const auto run : runs_of_one_root(files)) {
    text += fmt::format("  {}: {}\n", run.front().root, counted(run.size(), "file"));
    for (const FileChange& file : run.first(std::min(limit, run.size()))) {
      const std::string number = numbered ? fmt::format("{:{}}  ", &file - files.data() + 1, width) : "";
      text += fmt::format("    {}{}\n", number, change_line(file));
    }
    if (run.size() > limit) text += fmt::format("    … and {} more\n", run.size() - limit);
  }
  return text;
}

std::string name_some(const std::vector<std::string>& labels, std::size_t limit) {
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(limit, labels.size()); ++i) shown.push_back(quoted_path(labels[i]));
  return join_some(std::move(shown), limit, labels.size());
}

std::string name_files(const std::vector<FileChange>& files, std::size_t limit) {
  std::vector<std::string> labels = mapped(files, &FileChange::label);
  return name_some(labels, limit);
}

std::string describe(const ChangeSummary& summary) {
  std::vector<FileChange> files;
  std::vector<FileChange> ignored;
  for (const FileChange& file : summary.files) (file.ignored ? ignored : files).push_back(file);
  std::string text;
  if (!files.empty()) {
    text = fmt::format("Changed {}:\n{}", counted(files.size(), "file"), list_by_root(files, summary_files_shown));
  }
  if (!summary.git.empty()) text += "Changed in git:\n" + list_git_changes(summary.git);
  text += describe_ignored(ignored);
  if (files.size() > summary_files_shown || ignored.size() > summary_ignored_shown) {
    text += fmt::format("`banyan checkpoint diff {} {}` lists them all.\n", summary.before, summary.after);
  }
  for (const std::string& notice : summary.notices) text += notice + '\n';
  return text;
}

ShownChange json_view(const FileChange& change) {
  return {change.root,
          change.path,
          change.label(),
          status_of(change),
          change.is_covered(),
          change.ignored,
          shown_version(change.before),
          shown_version(change.after)};
}

TurnChanges json_view(const ChangeSummary& summary) {
  TurnChanges shown{summary.turn, summary.before,  summary.after,    summary.files.size(),
                    {},           summary.notices, describe(summary)};
  for (const auto run : runs_of_one_root(summary.files)) {
    auto& stored = shown.roots.emplace_back(ChangedRoot{run.front().root, run.size()}).files;
    for (const bool ignored : {false, true}) {
      for (const FileChange& file : run) {
        if (file.ignored == ignored && stored.size() < summary_files_stored) stored.push_back(json_view(file));
      }
    }
  }
  for (const GitChange& change : summary.git) shown.git.push_back(json_view(change));
  return shown;
}

}  // namespace banyan
