#include "repository/uncommitted_diff.h"

#include <fmt/format.h>

#include "base/text.h"
#include "files/encoding.h"
#include "git/patch.h"
#include "index/encoding_rules.h"
#include "session/session.h"

namespace banyan {
namespace {

constexpr std::size_t most_patch_bytes = 32'000'000;
constexpr std::size_t largest_untracked_file = 1'000'000;

std::string untracked_patch(const Fd& directory, const std::string& path, const std::string& label,
                            std::string_view encoding) {
  if (path.ends_with('/')) return fmt::format("[{} is an untracked repository; not shown.]\n", label);
  const fs::path relative(path);
  const Fd parent = try_open_beneath(directory, relative.parent_path(), OpenAs::handle);
  if (const auto target = try_read_link(parent, relative.filename())) return new_file_patch(label, "120000", *target);
  const Fd file = try_open_beneath(directory, path, OpenAs::input);
  const FileStatus status = file ? status_of(file) : FileStatus();
  if (status.type != FileType::file) return fmt::format("[{} is untracked and cannot be read.]\n", label);
  if (status.size > largest_untracked_file) {
    return fmt::format("[{} is untracked and over {}; not shown.]\n", label, human_size(largest_untracked_file));
  }
  std::string content(status.size, '\0');
  content.resize(read_at(file, 0, content));
  return new_file_patch(label, (status.mode & 0100) != 0 ? "100755" : "100644",
                        as_git_stores(std::move(content), encoding));
}

}  // namespace

std::string git_text(const Git& git, const std::vector<std::string>& arguments, const std::stop_token& stop) {
  std::vector<std::string> all{"-c", "core.quotePath=false"};
  all.insert(all.end(), arguments.begin(), arguments.end());
  const RunOptions options{.output_limit = most_patch_bytes, .stop = stop};
  ProcessResult result = git.try_run(all, options);
  if (result.truncated) {
    result.out.resize(result.out.rfind('\n') + 1);
    return result.out + fmt::format("[Cut at {}. Name a path to see the rest.]\n", human_size(most_patch_bytes));
  }
  git.require_success(result, options);
  return std::move(result.out);
}

std::string uncommitted_diff(const SessionScope& session, const ScopedRepository& repository,
                             const RepositoryStatus& status, const std::stop_token& stop, const std::string& base,
                             const std::string& path) {
  if (status.entries.empty() && base.empty()) return {};
  const Git git = session.git(repository.directory);
  std::string from = base.empty() ? status.head : base;
  if (from.empty()) from = empty_tree(git);
  std::vector<std::string> arguments = patch_options(repository.label_prefix);
  // Otherwise git rewrites the index when it finds files that were only touched.
  arguments.insert(arguments.begin(), {"-c", "diff.autoRefreshIndex=false", "diff"});
  arguments.insert(arguments.end(), {from, "--", path});
  std::string patch = git_text(git, arguments, stop);

  const Boundary boundary = session.boundary();
  const Fd directory = boundary.locate(repository.directory.native(), Intent::read).open_directory();
  const fs::path wanted = normal_path(repository.directory / path);
  DeclaredEncodings encodings(boundary);
  std::size_t left_out = 0;
  for (const StatusEntry& entry : status.entries) {
    if (entry.unstaged != FileState::untracked) continue;
    const fs::path file = normal_path(repository.work_tree / entry.path);
    if (!is_within(file, wanted) || boundary.is_reserved(file)) continue;
    throw_if_stopped(stop);
    const std::string label = repository.label(entry.path);
    if (patch.size() > most_patch_bytes) {
      ++left_out;
    } else {
      patch += untracked_patch(directory, label.substr(repository.label_prefix.size()), quoted_path(label),
                               encodings.of(file));
    }
  }
  if (left_out == 0) return patch;
  return patch + fmt::format("[{} not shown: the diff is over {}.]\n", counted(left_out, "untracked file"),
                             human_size(most_patch_bytes));
}

}  // namespace banyan
