#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "index/file_set.h"
#include "index/file_table.h"
#include "index/text/shard_store.h"
#include "index/text/text_pattern.h"

namespace banyan {

/// What the index knows about one pattern.
class TextLookup {
 public:
  TextLookup(std::vector<ShardStore::Slot> slots, const TextPattern& pattern);

  /// Whether the file with this key cannot hold a match.
  bool rules_out(std::uint64_t key) const {
    if (!TextKey::in_shard(key)) return key == TextKey::no_text;
    const std::size_t slot = TextKey::slot(key);
    return slot < hits_.size() && !hits_[slot].contents.empty() && hits_[slot].contents[TextKey::content(key)] == 0;
  }

  /// The parts of the file that may; none stands for all of it.
  std::vector<TextPart> parts_of(std::uint64_t key) const;
  bool is_pending(std::uint64_t key) const;

 private:
  std::vector<ShardStore::Slot> slots_;
  std::vector<Shard::Hits> hits_;
  bool whole_files_;
};

/// Says which parts of which files a search must read. It is only ever a filter: a file that it does not know, such
/// as one that has just changed, is read whole. So it can be built in the background, and is never out of date.
class TextIndex {
 public:
  explicit TextIndex(const Directories& directories);

  /// Call before `look_up`. The first time, it loads what an earlier daemon left.
  void open(const FileTree& tree);

  /// Closes the trees in a directory that has gone.
  void forget(const fs::path& directory);

  TextLookup look_up(const TextPattern& pattern) const { return {shards_.slots(), pattern}; }

  /// Has the pending files of all open trees indexed in the background.
  void request_update();

  /// Returns after an update that began after this call, with the number of files that were read meanwhile.
  std::size_t update(const std::stop_token& stop);

  const ShardStore& shards() const { return shards_; }

 private:
  struct OpenTree {
    FileTree tree;
    Timestamp used_at = 0;
  };

  void work(const std::stop_token& stop);
  std::size_t bring_up_to_date(const std::vector<FileTree>& trees, bool forgot_trees, const std::stop_token& stop);

  const fs::path directory_;
  ShardStore shards_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<fs::path, OpenTree> trees_;
  std::uint64_t requested_ = 0;
  std::uint64_t finished_ = 0;
  std::size_t files_read_ = 0;
  std::jthread worker_;
};

}  // namespace banyan
