#include "git/view/watched_files.h"

namespace banyan {
namespace {

std::string_view folder_around(std::string_view path) { return path.substr(0, path.rfind('/')); }

}  // namespace

void WatchedFiles::refresh() {
  for (const std::string& path : kernel_.take_changes()) forget(path);
}

void WatchedFiles::forget(const std::string& path) {
  seen_.erase(path);
  // All that starts with the path and a slash, which the next character ends.
  seen_.erase(seen_.lower_bound(path + '/'), seen_.lower_bound(path + static_cast<char>('/' + 1)));
  if (const auto outer = seen_.find(folder_around(path)); outer != seen_.end()) outer->second.entries.reset();
}

WatchedFiles::Seen* WatchedFiles::watch(const Fd& folder, const std::string& path, bool is_private, bool is_top) {
  // Even one that counts as watched, since another folder may have taken its place a moment ago.
  if (!kernel_.watch(folder, path, is_private)) return nullptr;
  Seen* seen = is_top ? &seen_[path] : keep(path);
  if (seen != nullptr) seen->is_watched = true;
  return seen;
}

const WatchedFiles::Seen* WatchedFiles::find(std::string_view path) const {
  const auto found = seen_.find(path);
  return found != seen_.end() ? &found->second : nullptr;
}

WatchedFiles::Seen* WatchedFiles::keep(const std::string& path) {
  const Seen* outer = find(folder_around(path));
  return outer != nullptr && outer->is_watched ? &seen_[path] : nullptr;
}

}  // namespace banyan
