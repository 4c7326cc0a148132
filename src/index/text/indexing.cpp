#include "index/text/indexing.h"

#include <algorithm>

#include "base/parallel.h"
#include "index/text/content_reader.h"

namespace banyan {
namespace {

constexpr std::uint64_t shard_input_bytes = 48 << 20;
constexpr std::size_t shard_input_files = 8192;
constexpr std::size_t index_memory_limit = 2'000'000'000;

/// Files that go into one shard.
struct ShardInput {
  FileGroup group;
  std::vector<const Node*> nodes;
  std::uint64_t bytes = 0;
};

void collect_pending(const FileTree& tree, const std::vector<ShardStore::Slot>& slots,
                     std::vector<ShardInput>& inputs) {
  const std::size_t earlier = inputs.size();
  std::string start;
  for_each_entry(*tree.top, start, [&](const std::string& prefix, const NodePtr& node) {
    // Until a file has settled, a later write might leave its status as it is, and the manifest would be wrong.
    if (!node->is_file() || !is_pending(node->text_key, slots) || !has_settled(node->status)) return true;
    if (inputs.size() == earlier || inputs.back().bytes > shard_input_bytes ||
        inputs.back().nodes.size() == shard_input_files) {
      inputs.push_back({{try_open_canonical(tree.directory)}});
    }
    inputs.back().group.files.push_back({.path = prefix + node->name, .encoding = std::string(node->encoding_name())});
    inputs.back().nodes.push_back(node.get());
    inputs.back().bytes += node->status.size;
    return true;
  });
}

void index_input(const ShardInput& input, ShardStore& shards, ShardBuilder& builder, const std::stop_token& stop) {
  const bool has_room = shards.memory() < index_memory_limit;
  ContentReader reader;
  std::vector<std::pair<const Node*, std::uint32_t>> added;
  for (std::size_t i = 0; i < input.nodes.size() && !stop.stop_requested(); ++i) {
    const Node& node = *input.nodes[i];
    std::uint64_t key = TextKey::not_indexed;
    try {
      const auto outcome = reader.with_content(input.group, i, [&](std::string_view bytes) {
        const ContentHash hash = hash_content(bytes);
        key = bytes.empty() ? TextKey::no_text : shards.key_of(hash);
        if (key != TextKey::pending) return;
        if (has_room) added.emplace_back(&node, builder.add(hash, bytes));
        key = TextKey::not_indexed;
      });
      if (outcome.binary) key = TextKey::no_text;
      // Another file may have been at the path just now, and this one may come back.
      if (!same_status(node.status, outcome.status)) {
        key = TextKey::not_indexed;
        if (!added.empty() && added.back().first == &node) added.pop_back();
      }
    } catch (const Error&) {
      key = TextKey::not_indexed;  // so each search tries it, and states what is wrong
    }
    node.text_key = key;
  }
  Shard shard = builder.finish();
  if (added.empty()) return;
  const std::size_t slot = shards.add(std::move(shard));
  for (const auto& [node, content] : added) node->text_key = TextKey::of(slot, content);
}

}  // namespace

bool is_pending(std::uint64_t key, const std::vector<ShardStore::Slot>& slots) {
  if (!TextKey::in_shard(key)) return key == TextKey::pending;
  return TextKey::slot(key) >= slots.size() || !slots[TextKey::slot(key)].shard;
}

std::size_t index_pending_files(const std::vector<FileTree>& trees, ShardStore& shards, const std::stop_token& stop) {
  std::vector<ShardInput> inputs;
  for (const FileTree& tree : trees) collect_pending(tree, shards.slots(), inputs);
  in_parallel(inputs.size(), [&](const NextJob& next) {
    ShardBuilder builder;
    while (const auto job = next()) index_input(inputs[*job], shards, builder, stop);
  });
  std::size_t count = 0;
  for (const ShardInput& input : inputs) count += input.nodes.size();
  return count;
}

bool drop_wasteful_shards(const std::vector<FileTree>& trees, ShardStore& shards, bool delete_files) {
  constexpr std::size_t small_shard_blocks = 256;
  const auto slots = shards.slots();
  std::vector<std::size_t> used_blocks(slots.size());
  for (const FileTree& tree : trees) {
    std::string start;
    for_each_entry(*tree.top, start, [&](const std::string&, const NodePtr& node) {
      const std::uint64_t key = node->text_key;
      if (TextKey::in_shard(key) && !is_pending(key, slots)) {
        used_blocks[TextKey::slot(key)] +=
            1 + slots[TextKey::slot(key)].shard->contents()[TextKey::content(key)].block_count;
      }
      return true;
    });
  }
  const auto is_small = [](const ShardStore::Slot& slot) {
    return slot.shard && slot.shard->blocks().size() < small_shard_blocks;
  };
  const bool too_many_small =
      static_cast<std::size_t>(std::ranges::count_if(slots, is_small)) > 16 + (2 * trees.size());
  bool files_affected = false;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (!slots[i].shard) continue;
    const std::size_t size = slots[i].shard->blocks().size() + slots[i].shard->contents().size();
    if (used_blocks[i] * 2 >= size && !(too_many_small && is_small(slots[i]))) continue;
    shards.drop(i, delete_files);
    files_affected = files_affected || used_blocks[i] > 0;
  }
  return files_affected;
}

}  // namespace banyan
