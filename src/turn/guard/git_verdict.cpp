#include "turn/guard/git_verdict.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "git/config.h"
#include "git/harmless.h"
#include "git/repository.h"

namespace banyan {
namespace {

using ConfigEntries = std::vector<GitConfigEntry>;

ConfigEntries entries_only_in(ConfigEntries holder, const ConfigEntries& other) {
  for (const GitConfigEntry& entry : other) {
    if (const auto twin = std::ranges::find(holder, entry); twin != holder.end()) holder.erase(twin);
  }
  return holder;
}

std::string edited_config(std::string_view text, ConfigEntries removed, const ConfigEntries& added) {
  std::vector<std::string_view> sources;
  const ConfigEntries entries = parse_git_config(text, &sources);
  std::string edited;
  std::size_t copied = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const auto twin = std::ranges::find(removed, entries[i]);
    if (twin == removed.end()) continue;
    removed.erase(twin);
    const auto start = static_cast<std::size_t>(sources[i].data() - text.data());
    edited += text.substr(copied, start - copied);
    edited.erase(edited.find_last_not_of(" \t") + 1);
    copied = start + sources[i].size();
    if (edited.ends_with('\n') && text.substr(copied).starts_with('\n')) ++copied;
  }
  edited += text.substr(copied);
  if (!added.empty() && !edited.empty() && !edited.ends_with('\n')) edited += '\n';
  return edited + format_git_config(added);
}

/// As a submodule's config does.
bool names_own_work_tree(const fs::path& config, const GitConfigEntry& entry) {
  const auto repository =
      entry.key == "core.worktree" ? repository_at(config.parent_path() / entry.value) : std::nullopt;
  return repository && repository->git_dir == config.parent_path();
}

}  // namespace

ControlVersion harmless_config(const fs::path& file, const ControlVersion& before, const ControlVersion& after) {
  if (after.kind != EntryKind::file || (before.exists() && before.kind != EntryKind::file)) return before;
  const ConfigEntries was = parse_git_config(before.bytes);
  const ConfigEntries is = parse_git_config(after.bytes);
  ConfigEntries removed = entries_only_in(was, is);
  ConfigEntries added = entries_only_in(is, was);
  const auto may_change = [&](const GitConfigEntry& entry) {
    return is_harmless(entry) && !(before.exists() && decides_authorship(entry.key));
  };
  const auto refused =
      std::erase_if(removed, [&](const auto& entry) { return !may_change(entry) && entry.key != "core.worktree"; }) +
      std::erase_if(added, [&](const auto& entry) { return !may_change(entry) && !names_own_work_tree(file, entry); });
  if (refused == 0) return after;
  std::string text = edited_config(before.bytes, std::move(removed), added);
  if (text == before.bytes) return before;
  return {EntryKind::file, before.exists() ? before.mode : after.mode, std::move(text)};
}

std::string with_config_changes(std::string_view present, std::string_view from, std::string_view to) {
  const ConfigEntries was = parse_git_config(from);
  const ConfigEntries is = parse_git_config(to);
  return edited_config(present, entries_only_in(was, is),
                       entries_only_in(entries_only_in(is, was), parse_git_config(present)));
}

bool is_ordinary_pointer(const fs::path& file, const ControlVersion& before, const ControlVersion& after,
                         const Controls& found) {
  const fs::path folder = file.parent_path();
  if (file.filename() == "commondir") {
    return after.kind == EntryKind::file && trim(after.bytes) == "../.." &&
           folder.parent_path().filename() == "worktrees" &&
           found.git_dirs.contains(folder.parent_path().parent_path());
  }
  if (!after.exists() || after.kind == EntryKind::directory) return true;
  const auto repository = repository_at(folder);
  if (!repository || !found.git_dirs.contains(repository->git_dir)) return false;
  // `git worktree repair` may spell it anew.
  std::error_code gone;
  const std::string_view earlier = trim(std::string_view(before.bytes).substr(before.bytes.find(':') + 1));
  return !before.has_content() || !fs::exists(folder / earlier, gone) ||
         fs::canonical(folder / earlier, gone) == repository->git_dir;
}

bool is_lfs_hook(std::string_view text) {
  return RE2::FullMatch(
      std::string(text),
      R"(#!/bin/sh\ncommand -v git-lfs >/dev/null 2>&1 \|\| \{ (echo|printf) >&2( "[^"$`]*[^"$`\\]")+; )"
      R"(exit 2; \}\ngit lfs [a-z-]+ "\$@"\n?)");
}

}  // namespace banyan
