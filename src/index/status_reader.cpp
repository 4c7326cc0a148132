#include "index/status_reader.h"

#include "base/mapped.h"
#include "base/text.h"
#include "git/index_image.h"
#include "index/ignore_settings.h"
#include "os/file_times.h"

namespace banyan {

StatusReader::StatusReader(const StatusQuery& query, std::stop_token stop)
    : query_(query), git_(query.git(query.directory())), stop_(std::move(stop)) {}

bool StatusReader::ignores_case() const {
  if (!ignores_case_) ignores_case_ = IgnoreSettings::read(query_.caller, query_.repository).ignore_case;
  return *ignores_case_;
}

/// With only their part of the index, if that is large. Nothing if that fails, as it would where a filter reads the
/// index.
std::optional<RepositoryStatus> StatusReader::from_part(const std::vector<std::string>& paths,
                                                        StatusPart counting) const try {
  constexpr std::uint64_t small_index = 128 << 10;
  const Repository& repository = query_.repository;
  if (try_followed_status(repository.git_dir / "index").value_or(FileStatus()).size <= small_index || ignores_case())
    return std::nullopt;
  const std::size_t id_size = object_id_size(repository);
  const IndexImage index = IndexImage::read(repository.git_dir, id_size);
  if (!index.has_parts()) return std::nullopt;
  const fs::path directory = query_.directory();
  const auto from_top = [&](const std::string& path) {
    return (directory / path).lexically_relative(repository.work_tree).string();
  };
  std::string part =
      format_index(index.part_for(mapped(paths, from_top)), id_size, index.modified_ns() / 1'000'000'000);
  return read_status_with_index(git_, paths, std::move(part), stop_, counting);
} catch (const Error& failure) {
  if (failure.kind() != ErrorKind::failed) throw;
  return std::nullopt;
}

RepositoryStatus StatusReader::at(const std::vector<std::string>& paths, StatusPart counting) const {
  auto status = from_part(paths, counting);
  return status && status->warnings.empty() ? std::move(*status) : read_status(git_, paths, stop_, counting);
}

RepositoryStatus StatusReader::whole(std::optional<std::vector<std::string>> suspects) const {
  if (suspects && suspects->size() <= most_paths_asked_about && !ignores_case()) {
    std::vector<std::string>& paths = *suspects;
    const ProcessResult staged = git_.try_run({"diff-index", "--cached", "--name-only", "-z", "--relative",
                                               "--no-renames", "--ignore-submodules=none", "HEAD", "--"},
                                              {.stop = stop_});
    for (const std::string_view path : split(staged.out, '\0')) paths.emplace_back(path);
    // Git is still asked for the branch, and no path would mean all.
    if (paths.empty()) paths.emplace_back(".gitignore");
    if (staged.status == 0 && !staged.truncated && paths.size() <= most_paths_asked_about)
      return at(paths, StatusPart::whole);
  }
  const bool is_top = query_.directory() == query_.repository.work_tree;
  return read_status(git_, is_top ? std::vector<std::string>() : std::vector<std::string>{"."}, stop_);
}

}  // namespace banyan
