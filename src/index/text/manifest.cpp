#include "index/text/manifest.h"

#include <fmt/format.h>

#include <algorithm>

namespace banyan {
namespace {

struct ManifestEntry {
  std::uint64_t identity;
  std::uint64_t key;  // whose slot is a place in the manifest's list of shards
};

fs::path manifest_file(const fs::path& directory, const FileTree& tree) {
  return directory / fmt::format("{:016x}.manifest", hash_content(tree.directory.native()).low);
}

template <class Visit>
void for_each_identity(const FileTree& tree, const Visit& visit) {
  std::string start;
  std::string text;
  for_each_entry(*tree.top, start, [&](const std::string& prefix, const NodePtr& node) {
    if (!node->is_file()) return true;
    const FileStatus& status = node->status;
    const auto numbers =
        std::to_array<std::uint64_t>({status.inode, status.size, static_cast<std::uint64_t>(status.modified_ns),
                                      static_cast<std::uint64_t>(status.changed_ns)});
    text.assign(reinterpret_cast<const char*>(numbers.data()), sizeof numbers).append(prefix).append(node->name);
    if (node->encoding) text.append(1, '\0').append(*node->encoding);
    visit(hash_content(text).low, *node);
    return true;
  });
}

}  // namespace

void save_manifest(const fs::path& directory, const FileTree& tree, const ShardStore& shards) {
  const auto slots = shards.slots();
  std::vector<std::uint64_t> names;
  std::map<std::size_t, std::size_t> place_of_slot;
  std::vector<ManifestEntry> entries;
  for_each_identity(tree, [&](std::uint64_t identity, const Node& node) {
    const std::uint64_t key = node.text_key;
    if (key == TextKey::no_text) entries.push_back({identity, key});
    if (!TextKey::in_shard(key) || TextKey::slot(key) >= slots.size() || !slots[TextKey::slot(key)].shard) return;
    const auto [place, added] = place_of_slot.try_emplace(TextKey::slot(key), names.size());
    if (added) names.push_back(slots[TextKey::slot(key)].name);
    entries.push_back({identity, TextKey::of(place->second, TextKey::content(key))});
  });
  std::ranges::sort(entries, {}, &ManifestEntry::identity);
  CacheWriter writer(manifest_file(directory, tree));
  writer.write(names);
  writer.write(entries);
  writer.commit();
}

void apply_manifest(const fs::path& directory, const FileTree& tree, ShardStore& shards) {
  std::vector<std::uint64_t> names;
  std::vector<ManifestEntry> entries;
  try {
    CacheReader reader(manifest_file(directory, tree));
    reader.read(names);
    reader.read(entries);
  } catch (const Error&) {
    return;
  }
  std::vector<std::optional<std::size_t>> slots;
  slots.reserve(names.size());
  for (const std::uint64_t name : names) slots.push_back(shards.load(name));
  for_each_identity(tree, [&](std::uint64_t identity, const Node& node) {
    const auto entry = std::ranges::lower_bound(entries, identity, {}, &ManifestEntry::identity);
    if (entry == entries.end() || entry->identity != identity) return;
    if (!TextKey::in_shard(entry->key)) {
      node.text_key = entry->key;
    } else if (const auto slot = slots.at(TextKey::slot(entry->key))) {
      node.text_key = TextKey::of(*slot, TextKey::content(entry->key));
    }
  });
}

}  // namespace banyan
