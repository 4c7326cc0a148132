#include "contents/cloned_files.h"

#include <fcntl.h>

#include "base/error.h"
#include "base/scope_exit.h"
#include "os/handles.h"
#include "os/sharing.h"

namespace banyan {

ClonedFiles::ClonedFiles(const fs::path& directory)
    : directory_(open_file(private_directory(directory), O_RDONLY | O_DIRECTORY)) {}

std::optional<ObjectId> ClonedFiles::add(const Fd& file, std::uint64_t size) {
  const std::string draft = draft_name();
  const Fd clone = try_create_file(directory_, draft);
  const ScopeExit remove_draft([&] { try_remove(directory_, draft, FileType::file); });
  if (!clone || !try_clone_content(file, clone) || status_of(clone).size != size) return std::nullopt;
  const auto id = ObjectId::of_file(try_open_beneath(directory_, draft, OpenAs::input), size);
  if (!id || !try_sync(clone) || !try_replace(directory_, draft, directory_, id->hex()) || !try_sync(directory_)) {
    throw system_error("store a large file");
  }
  return id;
}

Fd ClonedFiles::open(const ObjectId& id) const { return try_open_beneath(directory_, id.hex(), OpenAs::input); }

void ClonedFiles::remove_unless(const std::function<bool(const ObjectId&)>& needed) {
  for (const DirectoryEntry& entry : list_entries(try_open_beneath(directory_, ".", OpenAs::directory))) {
    const auto id = ObjectId::from_hex(entry.name);
    if (!id || !needed(*id)) try_remove(directory_, entry.name, FileType::file);
  }
}

}  // namespace banyan
