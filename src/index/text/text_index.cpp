#include "index/text/text_index.h"

#include <algorithm>

#include "base/mapped.h"
#include "base/thread.h"
#include "index/text/indexing.h"
#include "index/text/manifest.h"
#include "index/text/spelling.h"
#include "os/memory.h"

namespace banyan {

TextLookup::TextLookup(std::vector<ShardStore::Slot> slots, const TextPattern& pattern)
    : slots_(std::move(slots)), whole_files_(pattern.needs_whole_files()) {
  SignatureQuery query;
  for (const Alternatives& literals : required_literals(pattern)) {
    query.push_back(mapped(literals, [&](const std::string& folded) {
      const Spelling spelling = spelling_in(pattern, folded);
      return literal_bits(spelling.text, spelling.of_either_case);
    }));
  }
  hits_.reserve(slots_.size());
  for (const auto& slot : slots_) hits_.push_back(slot.shard ? slot.shard->look_up(query) : Shard::Hits());
}

bool TextLookup::is_pending(std::uint64_t key) const { return banyan::is_pending(key, slots_); }

std::vector<TextPart> TextLookup::parts_of(std::uint64_t key) const {
  constexpr std::uint32_t largest_joined_part = 128 << 10;
  std::vector<TextPart> parts;
  if (!TextKey::in_shard(key) || is_pending(key)) return parts;
  const Shard::Hits& hits = hits_[TextKey::slot(key)];
  const Shard& shard = *slots_[TextKey::slot(key)].shard;
  const Shard::Content& content = shard.contents()[TextKey::content(key)];
  for (auto i = content.first_block; !whole_files_ && i < content.first_block + content.block_count; ++i) {
    const Shard::Block& block = shard.blocks()[i];
    if (hits.blocks[i] == 0 || block.size == 0) continue;
    if (!parts.empty() && parts.back().offset + parts.back().size == block.offset &&
        parts.back().size < largest_joined_part) {
      parts.back().size += block.size;
    } else {
      parts.push_back({block.offset, block.size, block.first_line});
    }
  }
  return parts;
}

TextIndex::TextIndex(const Directories& directories)
    : directory_(directories.cache / "text-v2"),
      shards_(directory_),
      worker_(start_thread(std::bind_front(&TextIndex::work, this))) {}

void TextIndex::open(const FileTree& tree) {
  const std::lock_guard lock(mutex_);
  const bool known = trees_.contains(tree.directory);
  trees_[tree.directory] = {tree, now()};
  if (!known) apply_manifest(directory_, tree, shards_);
}

void TextIndex::forget(const fs::path& directory) {
  const std::lock_guard lock(mutex_);
  std::erase_if(trees_, [&](const auto& entry) { return is_within(entry.first, directory); });
}

void TextIndex::request_update() {
  const std::lock_guard lock(mutex_);
  ++requested_;
  changed_.notify_all();
}

std::size_t TextIndex::update(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const std::uint64_t wanted = ++requested_;
  const std::size_t read_before = files_read_;
  changed_.notify_all();
  if (!changed_.wait(lock, stop, [&] { return finished_ >= wanted; })) throw Error(ErrorKind::cancelled, "cancelled");
  return files_read_ - read_before;
}

void TextIndex::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const bool wanted = changed_.wait_for(lock, stop, std::chrono::minutes(5), [&] { return requested_ > finished_; });
    const bool forgot =
        std::erase_if(trees_, [](const auto& entry) { return is_long_unused(entry.second.used_at); }) > 0;
    if (!wanted && !forgot) continue;
    const std::uint64_t serving = requested_;
    std::vector<FileTree> trees;
    trees.reserve(trees_.size());
    for (const auto& [path, entry] : trees_) trees.push_back(entry.tree);
    lock.unlock();
    const std::size_t read = bring_up_to_date(trees, forgot, stop);
    lock.lock();
    files_read_ += read;
    finished_ = serving;
    changed_.notify_all();
  }
}

std::size_t TextIndex::bring_up_to_date(const std::vector<FileTree>& trees, bool forgot_trees,
                                        const std::stop_token& stop) try {
  std::size_t read = index_pending_files(trees, shards_, stop);
  std::unique_lock lock(mutex_);
  // A tree that was opened meanwhile has shards that would look unused.
  const bool dropped =
      trees.size() == trees_.size() && !stop.stop_requested() && drop_wasteful_shards(trees, shards_, !forgot_trees);
  lock.unlock();
  if (dropped) read += index_pending_files(trees, shards_, stop);
  for (std::size_t i = 0; read > 0 && i < trees.size(); ++i) {
    try {
      save_manifest(directory_, trees[i], shards_);
    } catch (const Error&) {
      break;  // The shards could not be saved either, which `ShardStore::failure` states.
    }
  }
  prune_cache(directory_);
  return_free_memory();
  return read;
} catch (const std::exception&) {
  return 0;  // Short of threads or memory. Searches read what is still pending, and the next update tries again.
}

}  // namespace banyan
