#pragma once

#include <stop_token>

#include "index/file_table.h"
#include "index/text/shard_store.h"

namespace banyan {

/// Whether a file's content has yet to be looked at.
bool is_pending(std::uint64_t key, const std::vector<ShardStore::Slot>& slots);

/// Reads the trees' pending files on all cores, and gives each its key. Content that a shard already holds is
/// only hashed. Returns how many files it read.
std::size_t index_pending_files(const std::vector<FileTree>& trees, ShardStore& shards, const std::stop_token& stop);

/// Drops the shards that the trees no longer use, and those that are mostly unused or too many and small.
/// Their files become pending, which spares a way to merge shards. Returns whether any did.
bool drop_wasteful_shards(const std::vector<FileTree>& trees, ShardStore& shards, bool delete_files);

}  // namespace banyan
