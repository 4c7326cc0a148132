#include "direction/note_files.h"

#include "base/error.h"
#include "os/handles.h"
#include "workspace/note.h"

namespace banyan {

bool may_hold_note(std::string_view path) { return path.ends_with(".md"); }

std::string note_in(const FileContent& content) {
  try {
    return content ? body_of_note(*content) : std::string();
  } catch (const Error&) {
    return {};
  }
}

FileContent renoted(const FileContent& content, const std::string& body) {
  try {
    return with_note(content, body, "");
  } catch (const Error&) {
    return content;
  }
}

FileContent read_noted_file(const fs::path& work_tree, const std::string& path) {
  constexpr std::uintmax_t size_limit = 4 << 20;
  std::error_code error;
  if (!may_hold_note(path) || !fs::is_regular_file(fs::symlink_status(work_tree / path, error)) ||
      fs::file_size(work_tree / path, error) > size_limit) {
    return std::nullopt;
  }
  const Fd file = try_open_beneath(try_open_canonical(work_tree), path, OpenAs::input);
  FileContent content = file ? FileContent(read_all(file.get())) : std::nullopt;
  return note_in(content).empty() ? std::nullopt : content;
}

}  // namespace banyan
