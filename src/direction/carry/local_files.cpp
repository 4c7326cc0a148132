#include "direction/carry/local_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "base/text.h"
#include "checkpoint/rebuildable.h"
#include "direction/carry/names.h"
#include "direction/refs/ref_files.h"

namespace banyan {
namespace {

constexpr std::string_view rule_files = "CLAUDE.md AGENTS.md GEMINI.md QWEN.md";

// Files and folders, at any depth.
constexpr std::string_view local_names =
    // Agents
    "CLAUDE.*md .claude .mcp.json AGENTS.*md AGENT.md .agents .codex GEMINI.*md .gemini .geminiignore QWEN.*md .qwen "
    ".qwenignore opencode.json* .opencode .github .aider.conf.yml .clinerules .continue .junie .kiro .roo .rules "
    // Editors
    ".cursor .cursorrules .cursorignore .windsurf .windsurfrules .vscode .idea .zed .helix .nvim.lua .exrc "
    ".dir-locals.el .editorconfig .clangd .ignore .rgignore pyrightconfig.json "
    // Hook managers
    ".husky lefthook.* lefthook-local.* .lefthook* .pre-commit-config.y*ml "
    // Toolchains, and Banyan
    ".npmrc .yarnrc* .nvmrc .node-version .python-version .ruby-version .tool-versions mise.*toml .mise.*toml "
    ".banyan.toml .worktreeinclude";

// What agents and editors pile up directly in their folders.
constexpr std::string_view bulk_names =
    "worktrees sessions archived_sessions projects todos checkpoints file-history shell-snapshots shelf cache log logs "
    "debug tmp";

constexpr std::uint64_t local_byte_limit = 64 << 20;
constexpr std::size_t local_file_limit = 5000;

/// Whether the path is, or lies in, something that has one of the `local_names`, and is none of its bulk.
bool is_local_setting(const fs::path& path) {
  auto part = std::ranges::find_if(path, [](const fs::path& name) { return is_among(name.native(), local_names); });
  if (part == path.end()) return false;
  ++part;
  return part == path.end() || !is_among(part->native(), bulk_names);
}

bool is_settings_file(const fs::path& path) {
  return is_among(path.extension().native(), ".json .jsonc .toml .yml .yaml .xml") && is_local_setting(path);
}

class LocalFileCarrier {
 public:
  LocalFileCarrier(Copier& copier, const std::vector<std::string>& ignored)
      : copier_(copier), top_(try_open_canonical(copier.original())) {
    for (const std::string& entry : ignored) ignored_.insert(normal_path(entry));
  }

  LocalFiles carry(const std::vector<std::string>& included, const fs::path& hooks) && {
    for (const std::string& path : included) carry_one(path, false);
    if (!hooks.empty()) want_if_ignored(normal_path(copier_.original() / hooks));
    for (const fs::path& entry : ignored_) {
      if (is_local_setting(entry)) wanted_.push_back(entry);
    }
    for (const std::string_view name : split(rule_files, ' ')) want_imports_of(name);
    // Breadth first, so that a limit falls on what lies deep.
    for (; !wanted_.empty(); wanted_.pop_front()) carry_wanted(wanted_.front());
    carry_links_into_projects();
    if (!past_limit_.empty()) {
      result_.gaps.push_back(fmt::format(
          "{} {} not copied, since rules and settings are over {} or {} files. Name what you need in .worktreeinclude.",
          join_some(past_limit_, 3), past_limit_.size() == 1 ? "was" : "were", human_size(local_byte_limit),
          local_file_limit));
    }
    return std::move(result_);
  }

 private:
  std::optional<FileStatus> status(const fs::path& path) const {
    const Fd entry = try_open_beneath(top_, path, OpenAs::handle);
    return entry ? std::optional(status_of(entry)) : std::nullopt;
  }

  /// Takes an absolute path. Of a folder that is not ignored, it is the ignored entries that are wanted.
  void want_if_ignored(const fs::path& place) {
    if (place == copier_.original() || !is_within(place, copier_.original())) return;
    const fs::path path = place.lexically_relative(copier_.original());
    for (fs::path outer = path; !outer.empty(); outer = outer.parent_path()) {
      if (ignored_.contains(outer)) return wanted_.push_back(path);
    }
    for (auto inner = ignored_.lower_bound(path); inner != ignored_.end() && is_within("/" / *inner, "/" / path);) {
      wanted_.push_back(*inner++);
    }
  }

  void want_imports_of(const fs::path& rules) {
    std::string text = read_beneath(top_, rules);
    std::ranges::replace_if(text, [](char letter) { return letter == '\n' || letter == '\r' || letter == '\t'; }, ' ');
    for (const std::string_view word : split(without_bom(text), ' ')) {
      if (!word.starts_with('@')) continue;
      const fs::path place = normal_path(copier_.original() / rules.parent_path() / word.substr(1));
      if (entry_type(place) != fs::file_type::directory) want_if_ignored(place);
    }
  }

  void carry_wanted(const fs::path& path) {
    const auto found = status(path);
    if (!found || found->type == FileType::special || seen_.contains(path)) return;
    if (found->type == FileType::directory) return want_folder(path);
    if (files_ == local_file_limit || bytes_ + found->size > local_byte_limit) return past_limit_.push_back(path);
    ++files_;
    bytes_ += found->size;
    carry_one(path, true);
    if (path.extension() == ".md") want_imports_of(path);
  }

  void want_folder(const fs::path& path) {
    seen_.insert(path);
    const fs::path place = copier_.original() / path;
    const bool is_worktree = entry_type(place / ".git") == fs::file_type::regular ||
                             std::ranges::count(copier_.direction().worktrees, place, &Worktree::mainline) > 0;
    if (is_worktree || looks_rebuildable(place)) return;
    const Fd folder = try_open_beneath(top_, path, OpenAs::directory);
    if (!folder) return result_.gaps.push_back(path.string() + " was not copied: it cannot be read.");
    for (const DirectoryEntry& entry : list_entries(folder)) {
      const bool is_bulk = is_local_setting(path) && !is_local_setting(path / entry.name);
      if (entry.name != ".git" && !is_bulk) wanted_.push_back(path / entry.name);
    }
  }

  void carry_one(const fs::path& path, bool relocates_text) {
    if (!seen_.insert(path).second || entry_exists(copier_.copy() / path)) return;
    try {
      copier_.carry(path, relocates_text ? is_settings_file : nullptr);
    } catch (const Error& cause) {
      if (cause.kind() == ErrorKind::cancelled) throw;
      // A part of a file would pass for the whole.
      try_remove(try_open_canonical(normal_path(copier_.copy() / path.parent_path())), path.filename(), FileType::file);
      return result_.gaps.push_back(fmt::format("{} was not copied: {}.", path.string(), cause.what()));
    }
    result_.carried.push_back(copier_.copy() / path);
    if (const auto destination = destination_of(path)) want_if_ignored(*destination);
  }

  std::optional<fs::path> destination_of(const fs::path& path) const {
    std::error_code no_link;
    const fs::path target = fs::read_symlink(copier_.original() / path, no_link);
    return no_link ? std::nullopt : std::optional(link_destination(copier_.original() / path, target));
  }

  /// Whatever they are called, provided they will lead somewhere. Another project's copy may not be filled yet.
  void carry_links_into_projects() {
    for (const fs::path& entry : ignored_) {
      const auto destination = destination_of(entry);
      if (!destination) continue;
      const fs::path moved = copier_.relocation().path(*destination);
      if (moved != *destination && (!is_within(moved, copier_.copy()) || entry_exists(moved))) carry_one(entry, false);
    }
  }

  Copier& copier_;
  Fd top_;
  std::set<fs::path> ignored_;
  std::deque<fs::path> wanted_;
  std::set<fs::path> seen_;
  std::size_t files_ = 0;
  std::uint64_t bytes_ = 0;
  std::vector<std::string> past_limit_;
  LocalFiles result_;
};

}  // namespace

LocalFiles carry_local_files(Copier& copier, const std::vector<std::string>& ignored,
                             const std::vector<std::string>& included, const fs::path& hooks) {
  return LocalFileCarrier(copier, ignored).carry(included, hooks);
}

}  // namespace banyan
