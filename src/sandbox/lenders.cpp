#include "sandbox/lenders.h"

#include <algorithm>

#include "base/text.h"
#include "git/linked_parts.h"
#include "git/repository.h"
#include "git/trees.h"
#include "git/view/objects.h"
#include "os/file_times.h"
#include "sandbox/directory_key.h"
#include "sandbox/nested_repositories.h"

namespace banyan {
namespace {

std::vector<std::string> lenders_in(const fs::path& root) {
  std::vector<fs::path> work_trees = find_nested_repositories(root, [](const fs::path&) { return true; }).work_trees;
  work_trees.push_back(root);
  std::vector<std::string> all;
  for (const fs::path& work_tree : work_trees) {
    const auto repository = repository_at(work_tree);
    if (!repository) continue;
    std::ranges::copy(lenders_of(repository->common_dir), std::back_inserter(all));
    for (const LinkedPart& part : linked_parts(repository->common_dir)) all.push_back(part.target);
  }
  return all;
}

}  // namespace

std::vector<fs::path> lenders_of(const fs::path& common_dir) {
  constexpr std::size_t most = 64;
  std::vector<fs::path> lenders = alternates_of(common_dir / "objects");
  for (std::size_t at = 0; at < lenders.size() && lenders.size() < most; ++at) {
    std::ranges::move(alternates_of(lenders[at]), std::back_inserter(lenders));
  }
  return lenders;
}

KnownLenders::KnownLenders(const Directories& directories, const std::vector<fs::path>& roots) {
  const fs::path folder = directories.data / "views/lenders.v1";
  for (const fs::path& root : roots) {
    // No session can replace a root's own directory, but the user can, with a new clone.
    const fs::path& record = records_.emplace_back(
        folder / fmt::format("{}-{}", directory_key(root), try_followed_status(root).value_or(FileStatus()).inode));
    if (entry_exists(record)) continue;
    private_directory(folder);
    replace_file(record, nul_separated(lenders_in(root)));
  }
}

bool KnownLenders::has(const fs::path& lender) const {
  return std::ranges::any_of(records_, [&](const fs::path& record) {
    const std::string text = read_file(record).value_or("");
    return std::ranges::any_of(split(text, '\0'), [&](std::string_view known) {
      return lender == known ||
             (is_within(lender, fs::path(known).parent_path() / "modules") && lender.filename() == "objects");
    });
  });
}

}  // namespace banyan
