#include "git/head_file.h"

#include <cerrno>

#include "base/text.h"
#include "git/refs.h"
#include "os/handles.h"

namespace banyan {
namespace {

/// Empty if it is absent, and nothing if it is anything but a readable file.
std::optional<std::string> plain_file_in(const fs::path& directory, const std::string& name) {
  constexpr std::uint64_t largest_bytes = 64 << 20;
  const Fd folder = try_open_canonical(directory);
  if (!folder) return std::nullopt;
  const Fd file = try_open_beneath(folder, name, OpenAs::input);
  if (!file) return errno == ENOENT ? std::optional<std::string>("") : std::nullopt;
  const FileStatus status = status_of(file);
  if (status.type != FileType::file || status.size > largest_bytes) return std::nullopt;
  return read_all(file.get());
}

}  // namespace

std::optional<std::string> ref_from_files(const fs::path& common_dir, const std::string& name) {
  if (!is_ref_name(name) || entry_exists(common_dir / "reftable")) return std::nullopt;
  const auto loose = plain_file_in(common_dir, name);
  if (!loose) return std::nullopt;
  std::string value(trim(*loose));
  if (loose->empty()) {
    const auto packed = plain_file_in(common_dir, "packed-refs");
    if (!packed) return std::nullopt;
    const std::size_t end = packed->find(' ' + name + '\n');
    if (end == std::string::npos) return "";
    const std::size_t start = packed->rfind('\n', end) + 1;
    value = packed->substr(start, end - start);
  }
  return is_object_id(value) ? std::optional(value) : std::nullopt;
}

std::optional<std::string> head_from_files(const Repository& repository) {
  const std::string value(trim(plain_file_in(repository.git_dir, "HEAD").value_or("")));
  if (value.starts_with("ref: ")) return ref_from_files(repository.common_dir, value.substr(5));
  return is_object_id(value) ? std::optional(value) : std::nullopt;
}

}  // namespace banyan
