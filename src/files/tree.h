#pragma once

#include <string>
#include <vector>

#include "scope/location.h"

namespace banyan {

/// A file, a link, or a directory with all beneath it, as it was at one moment. Links are never followed.
/// Copying and removing go by that list, so that what appears or changes later is not deleted without a copy.
class Tree {
 public:
  /// Refuses one that holds a `.git`, a FIFO, a socket or a device, or more than 500,000 entries.
  explicit Tree(const Location& location);

  const Location& location() const { return location_; }
  const Fd& parent() const { return parent_; }
  FileType type() const { return entries_.front().status.type; }
  std::size_t file_count() const;
  /// What a copy takes on disk, roughly.
  std::uint64_t disk_size() const;

  /// Keeps modes, times and, where it may, owners. The copy is on disk when this returns; a failure leaves none.
  void copy_to(const Fd& directory, const std::string& name) const;

  /// Throws unless this user may delete all of it.
  void require_removable() const;

  /// Throws, and leaves the rest, at the first entry that has changed.
  void remove() const;

 private:
  struct Entry {
    std::string suffix;  // of the path: empty for the top, else "/a/b"
    FileStatus status;
  };

  void survey(const std::string& suffix, const FileStatus& status);
  void copy_entry(const Entry& entry, const Fd& directory, const std::string& name) const;
  std::string label_of(const Entry& entry) const { return location_.label() + entry.suffix; }

  Location location_;
  Fd parent_;
  std::vector<Entry> entries_;  // a directory comes before its contents
};

/// Deletes a file or directory that Banyan made itself, as far as it can.
void discard(const Fd& directory, const std::string& name) noexcept;

}  // namespace banyan
