#include "os/delete_tree.h"

namespace banyan {
namespace {

void make_deletable(const fs::path& directory) {
  std::error_code ignored;
  fs::permissions(directory, fs::perms::owner_all, fs::perm_options::add, ignored);
  for (const fs::path& inner : entries_of_type(directory, fs::file_type::directory)) make_deletable(inner);
}

}  // namespace

void delete_tree(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (!error) return;
  if (entry_type(path) == fs::file_type::directory) make_deletable(path);
  fs::remove_all(path);
}

}  // namespace banyan
