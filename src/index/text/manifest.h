#pragma once

#include "index/file_table.h"
#include "index/text/shard_store.h"

// A root's manifest ties each file, by its path and status, to its content in a shard. With it a new daemon reads
// only the files that have changed.
namespace banyan {

void save_manifest(const fs::path& directory, const FileTree& tree, const ShardStore& shards);

/// Loads the shards and gives each unchanged file its key. What is missing or damaged is left pending.
void apply_manifest(const fs::path& directory, const FileTree& tree, ShardStore& shards);

}  // namespace banyan
