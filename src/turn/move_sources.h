#pragma once

#include "checkpoint/checkpoint.h"

namespace banyan {

/// The files that some changes delete, as the places that the new files of the same root may have come from.
class MoveSources {
 public:
  explicit MoveSources(const std::vector<FileChange>& changes) {
    for (const FileChange& change : changes) {
      if (change.after.exists() || !change.before.has_content() || change.before.size == 0) continue;
      by_content_.emplace(Key(change.root_path, change.before.content), &change);
      by_name_.emplace(name_key(change), &change);
    }
  }

  /// The only one with the same content, else the only one with the same name. Null if there is none.
  const FileChange* likeliest(const FileChange& change) const {
    if (change.before.exists()) return nullptr;
    const FileChange* same = only(by_content_, content_key(change));
    return same != nullptr ? same : only(by_name_, name_key(change));
  }

  /// The first one with the same content that has not been taken. Null if there is none.
  const FileChange* take_identical(const FileChange& change) {
    const auto [first, end] = by_content_.equal_range(content_key(change));
    return change.before.exists() || first == end ? nullptr : by_content_.extract(first).mapped();
  }

 private:
  using Key = std::pair<fs::path, std::string>;
  using Index = std::multimap<Key, const FileChange*>;

  static Key content_key(const FileChange& change) { return {change.root_path, change.after.content}; }
  static Key name_key(const FileChange& change) { return {change.root_path, fs::path(change.path).filename()}; }
  static const FileChange* only(const Index& index, const Key& key) {
    const auto [first, end] = index.equal_range(key);
    return first != end && std::next(first) == end ? first->second : nullptr;
  }

  Index by_content_;
  Index by_name_;
};

}  // namespace banyan
