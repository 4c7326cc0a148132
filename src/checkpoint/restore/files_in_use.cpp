#include "checkpoint/restore/files_in_use.h"

#include <vector>
#include "git/binary_reader.h"
#include "os/handles.h"
#include "os/sharing.h"

namespace banyan {

std::string without_companion_suffix(const std::string& path) {
  for (const std::string_view suffix : companion_suffixes) {
    if (path.size() > suffix.size() && path.ends_with(suffix)) return path.substr(0, path.size() - suffix.size());
  }
  return path;
}

std::string with_log_folded(std::string database, std::string_view log) {
  constexpr std::size_t header_size = 32;
  constexpr std::size_t frame_header_size = 24;
  if (log.size() < header_size) return database;
  const std::uint64_t page_size = BinaryReader(log.substr(8), "log").big_endian(4);
  const std::string_view salt = log.substr(16, 8);
  const std::uint64_t largest = database.size() + log.size();
  std::vector<std::pair<std::uint64_t, std::string_view>> uncommitted;
  for (BinaryReader frames(log.substr(header_size), "log"); frames.rest().size() >= frame_header_size + page_size;) {
    const std::uint64_t page = frames.big_endian(4);
    const std::uint64_t pages_at_commit = frames.big_endian(4);
    // Frames with another salt are left over from before the log was begun anew.
    if (frames.take(16).substr(0, 8) != salt || page == 0 || pages_at_commit * page_size > largest) break;
    uncommitted.emplace_back((page - 1) * page_size, frames.take(page_size));
    if (pages_at_commit == 0) continue;
    database.resize(pages_at_commit * page_size);
    for (const auto& [offset, bytes] : uncommitted) {
      if (offset < database.size()) database.replace(offset, bytes.size(), bytes);
    }
    uncommitted.clear();
  }
  return database;
}

bool is_being_written(const fs::path& root, const std::string& path) {
  const Fd file = try_open_beneath(try_open_canonical(root), path, OpenAs::input);
  return file && status_of(file).type == FileType::file && is_open_for_writing(file);
}

}  // namespace banyan
