#include "checkpoint/files_in_use.h"

#include "os/handles.h"
#include "os/sharing.h"

namespace banyan {

std::string without_companion_suffix(const std::string& path) {
  for (const std::string_view suffix : companion_suffixes) {
    if (path.size() > suffix.size() && path.ends_with(suffix)) return path.substr(0, path.size() - suffix.size());
  }
  return path;
}

bool is_being_written(const fs::path& root, const std::string& path) {
  const Fd file = try_open_beneath(try_open_canonical(root), path, OpenAs::input);
  return file && status_of(file).type == FileType::file && is_open_for_writing(file);
}

}  // namespace banyan
