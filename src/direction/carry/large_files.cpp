#include "direction/carry/large_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "direction/carry/names.h"
#include "direction/ignored_files.h"
#include "direction/refs/ref_files.h"

namespace banyan {
namespace {

bool is_lfs_pointer(const Fd& top, std::string_view path) {
  constexpr std::string_view start = "version https://git-lfs.github.com/spec/";
  const Fd file = try_open_beneath(top, std::string(path), OpenAs::input);
  if (!file || status_of(file).type != FileType::file) return false;
  std::string text(start.size(), '\0');
  read_at(file, 0, text);
  return text == start;
}

/// Git LFS takes patterns, never plain paths.
std::string lfs_pattern_for(std::string_view path) {
  std::string pattern(path);
  std::ranges::replace_if(
      pattern, [](char letter) { return std::string_view("*[]\\!# \n").find(letter) != std::string_view::npos; }, '?');
  return pattern;
}

/// Returns the cause of a failure.
std::string expand_pointers(const Git& git, const std::vector<std::string>& patterns, const RunOptions& options) {
  std::vector<std::string> arguments{"--no-literal-pathspecs", "lfs", "checkout", "--"};
  arguments.insert(arguments.end(), patterns.begin(), patterns.end());
  const ProcessResult result = git.try_run(arguments, options);
  const auto lines = split(trim(result.err.empty() ? result.out : result.err), '\n');
  if (result.status == 0) return {};
  return lines.empty() ? "git lfs failed." : std::string(lines.front());
}

}  // namespace

std::string fill_large_files(const Worktree& tree, const Git& git, const std::vector<GitConfigEntry>& config,
                             const Caller& caller, const RunOptions& options) {
  if (is_among(variable(caller.env, "GIT_LFS_SKIP_SMUDGE"), "1 true on yes t")) return {};
  const Fd copy = try_open_canonical(tree.path);
  if (read_beneath(copy, ".gitattributes").find("filter=lfs") == std::string::npos &&
      !entry_exists(tree.common_dir / "lfs/objects")) {
    return {};
  }
  bool skips_smudging = false;
  for (const GitConfigEntry& entry : config) {
    if (entry.key == "filter.smudge" && entry.subsection == "lfs") {
      skips_smudging = entry.value.find("--skip") != std::string::npos;
    }
  }

  std::vector<std::string> pointers = filtered_files(git, Filters::lfs);
  const auto drop_filled = [&] {
    std::erase_if(pointers, [&](std::string_view path) { return !is_lfs_pointer(copy, path); });
  };
  drop_filled();
  const Fd mainline = try_open_canonical(tree.mainline);
  std::vector<std::string> wanted;
  for (const std::string& path : pointers) {
    const bool stays = entry_exists(tree.mainline / path) ? is_lfs_pointer(mainline, path) : skips_smudging;
    if (!stays) wanted.push_back(lfs_pattern_for(path));
  }

  constexpr std::size_t batch = 1000;
  std::string failure;
  if (!wanted.empty() && wanted.size() == pointers.size()) {
    failure = expand_pointers(git, {}, options);
  } else {
    for (std::size_t at = 0; at < wanted.size() && failure.empty(); at += batch) {
      const auto end = wanted.begin() + std::min(at + batch, wanted.size());
      failure = expand_pointers(git, std::vector(wanted.begin() + at, end), options);
    }
  }
  drop_filled();
  if (pointers.empty()) return {};
  if (!failure.empty()) return fmt::format("The LFS files of {} are only pointers: {}", tree.name, failure);
  return fmt::format("{} has only a pointer for {} whose contents the mainline lacks. Run `git lfs pull` in {}.",
                     tree.name, counted(pointers.size(), "LFS file"), tree.path.string());
}

}  // namespace banyan
