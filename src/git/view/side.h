#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "git/view/watched_files.h"

namespace banyan {

/// A file's bytes or a link's target.
struct SideContent {
  std::string bytes;
  FileType type = FileType::file;
  mode_t mode = 0644;
  std::int64_t modified_ns = 0;  // git compares the index's with those of files. 0 stands for now
};

std::string digest_of(const SideContent& content);

/// By name. What is absent has no digest, or an empty one.
using Digests = std::map<std::string, std::string>;

/// Of what cannot be read, or is neither a file nor a link.
inline constexpr const char* unknown_digest = "?";

/// Spares reading the files whose statuses have not changed.
using DigestCache = std::unordered_map<std::string, std::pair<FileStatus, std::string>>;

/// A folder on one side of a view, which others write at any moment. Nothing here follows a link or waits for a FIFO.
class Side {
 public:
  struct Options {
    bool is_private = false;          // what stands in the way of a file is deleted
    bool patient = false;             // it waits for a lock that git has just taken
    WatchedFiles* watched = nullptr;  // gets each folder that is listed, and spares looking at it again
  };

  /// Git's lock on a file. It is signed, so that one which a killed daemon has left can be told from git's own.
  class Lock {
   public:
    /// Creates the file's folder. False while git has the lock.
    Lock(Side& side, const std::string& name);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

    explicit operator bool() const { return held_; }

   private:
    Fd folder_;
    std::string name_;
    bool held_ = false;
  };

  Side(fs::path path, DigestCache& cache, Options options);

  explicit operator bool() const { return static_cast<bool>(top_); }
  const fs::path& path() const { return path_; }
  bool is_private() const { return options_.is_private; }

  /// Null unless it is a folder.
  Fd folder(const std::string& name) const;
  std::vector<DirectoryEntry> list(const std::string& name) const;
  std::optional<FileStatus> status(const std::string& name) const;
  std::optional<FileType> type_of(const std::string& name) const;
  bool has(const std::string& name, FileType type) const { return type_of(name) == type; }
  std::optional<SideContent> read(const std::string& name) const;
  /// Empty unless it is a file. For one that is small.
  std::string text(const std::string& name) const;
  std::string digest(const std::string& name);

  /// Adds the entry `name` of the folder `prefix`, or all beneath it, without git's lock files. False, with nothing
  /// added, if that cannot be read or is more than `most` entries.
  bool collect(const std::string& prefix, const DirectoryEntry& entry, std::size_t most, Digests& found);
  /// Git's, which `collect` has met.
  const std::map<std::string, FileStatus>& locks() const { return locks_; }

  /// Replaces or deletes a file under git's lock, which it holds only for an instant, since git does not wait for the
  /// index's. False if git has the lock, or if the file is no longer the expected one.
  bool put(const std::string& name, const std::string& expected, const std::optional<SideContent>& content);
  /// The same for whoever has the lock, or needs none.
  void replace(const std::string& name, const std::optional<SideContent>& content);

  Fd make_folder(const std::string& name) const;
  void remove_tree(const std::string& name) const;
  /// Those above a name, up to but without the first `kept` bytes of it.
  void remove_empty_folders(const std::string& name, std::size_t kept) const;

 private:
  std::string whole_path(std::string_view name) const;
  /// What is still known of it, if anything.
  const WatchedFiles::Seen* seen(std::string_view name) const;
  /// Nothing, with the cause in `errno`, if it cannot be opened.
  std::optional<std::vector<DirectoryEntry>> entries_in(const std::string& name) const;
  std::string digest_as_watched(const std::string& name);
  bool add_names(const std::string& name, FileType type, std::size_t most, std::vector<std::string>& names);
  void write_draft(const char* draft, const SideContent& content) const;
  void publish(const std::string& name, bool has_draft);
  bool clear_left_lock(const std::string& name) const;

  fs::path path_;
  Fd top_;
  DigestCache& cache_;
  Options options_;
  std::map<std::string, FileStatus> locks_;
};

}  // namespace banyan
