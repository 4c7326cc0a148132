#include "direction/carry/record.h"

#include <fmt/format.h>

#include "base/text.h"
#include "direction/ignored_files.h"
#include "direction/note_files.h"
#include "direction/refs/ref_files.h"
#include "git/trees.h"
#include "index/text/cache_file.h"

namespace banyan {
namespace {

// In the worktree's git directory, which goes with it. Paths and digests take turns, and each ends in a NUL.
constexpr const char* carried_digests = "banyan-carried-digests.v1";
constexpr std::uint64_t largest_digested_file = 16 << 20;

/// Empty if it is too large, or cannot be read.
std::string digest_of_carried(const fs::path& top, const fs::path& path) {
  const Fd folder = try_open_canonical(normal_path(top / path.parent_path()));
  if (const auto target = try_read_link(folder, path.filename())) return "link " + *target;
  const Fd file = try_open_beneath(folder, path.filename(), OpenAs::input);
  if (!file || status_of(file).type != FileType::file || status_of(file).size > largest_digested_file) return {};
  const std::string content = read_all(file.get());
  const ContentHash hash = hash_content(may_hold_note(path.native()) ? renoted(content, "").value_or("") : content);
  return fmt::format("{:016x}{:016x}", hash.high, hash.low);
}

}  // namespace

void record_carried_contents(const Worktree& tree, const std::vector<fs::path>& files) {
  std::vector<std::string> paths;
  std::vector<std::string> fields;
  for (const fs::path& file : files) {
    const std::string& path = paths.emplace_back(file.lexically_relative(tree.path));
    if (std::string digest = digest_of_carried(tree.path, path); !digest.empty()) {
      fields.insert(fields.end(), {path, std::move(digest)});
    }
  }
  record_carried_files(tree, paths);
  if (fields.empty()) return;
  LockedGitFile list(open_canonical(tree.git_dir), carried_digests);
  list.commit(list.read() + nul_separated(fields));
}

CarriedContents::CarriedContents(const Worktree& tree) : top_(tree.path) {
  const std::string list = read_beneath(try_open_canonical(tree.git_dir), carried_digests);
  const auto fields = split(list, '\0');
  for (std::size_t at = 0; at + 1 < fields.size(); at += 2) digests_.emplace(fields[at], fields[at + 1]);
}

bool CarriedContents::is_as_carried(const std::string& path) const {
  const auto known = digests_.find(path);
  return known != digests_.end() && !known->second.empty() && known->second == digest_of_carried(top_, path);
}

}  // namespace banyan
