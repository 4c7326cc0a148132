#include "checkpoint/stored_tree.h"

#include <algorithm>
#include <span>

#include "base/text.h"
#include "checkpoint/packing.h"
#include "scope/location.h"

namespace banyan {
namespace {

constexpr std::uint64_t tree_format = 2;  // the first had no mark for ignored entries

bool is_restorable(const StoredEntry& entry) {
  const std::string& name = entry.name;
  if (is_git_name(name)) return entry.kind != EntryKind::directory;
  return !name.empty() && name != "." && name != ".." &&
         name.find_first_of(std::string_view("/\0", 2)) == std::string_view::npos;
}

StoredEntries unpack_tree(std::string_view bytes) {
  StoredEntries entries;
  for (Unpacker input(bytes, tree_format); !input.done();) {
    StoredEntry& entry = entries.emplace_back();
    entry.name = input.text();
    entry.kind = static_cast<EntryKind>(input.number());
    entry.mode = input.number();
    entry.size = input.number();
    entry.id = ObjectId::from_raw(input.text()).value_or(ObjectId{});
    entry.ignored = input.version() > 1 && input.number() != 0;
    if (entry.kind > EntryKind::git_directory || (is_covered(entry.kind) && !is_restorable(entry))) {
      throw Unpacker::damaged();
    }
  }
  return entries;
}

StoredEntry unlisted_entry_of(const StoredEntry& parent) {
  // Of what is too large, only a directory has a mode.
  const bool known_absent = is_covered(parent.kind) || (parent.kind == EntryKind::too_large && parent.mode == 0);
  return known_absent ? StoredEntry()
                      : StoredEntry{.kind = parent.kind, .mode = parent.mode, .ignored = parent.ignored};
}

}  // namespace

FileVersion StoredEntry::version() const {
  FileVersion version{kind, mode, size};
  if (version.has_content()) version.content = id.hex();
  return version;
}

std::string pack_tree(const StoredEntries& entries) {
  Packer output(tree_format);
  for (const StoredEntry& entry : entries) {
    output.text(entry.name).number(static_cast<std::uint64_t>(entry.kind)).number(entry.mode).number(entry.size);
    output.text(entry.id == ObjectId{} ? "" : entry.id.raw()).number(entry.ignored ? 1 : 0);
  }
  return output.bytes();
}

ObjectId stored_id(std::string_view hex) {
  const auto id = ObjectId::from_hex(hex);
  if (!id) throw Unpacker::damaged();
  return *id;
}

StoredEntry top_entry(const CapturedRoot& root) { return {.kind = EntryKind::directory, .id = stored_id(root.tree)}; }

const StoredEntries& TreeReader::entries(const StoredEntry& directory) {
  static const StoredEntries none;
  if (directory.kind != EntryKind::directory) return none;
  auto found = read_.find(directory.id);
  if (found == read_.end()) found = read_.emplace(directory.id, unpack_tree(objects_.read(directory.id))).first;
  return found->second;
}

StoredEntry TreeReader::find(const StoredEntry& top, std::string_view path) {
  const StoredEntry* entry = &top;
  for (const std::string_view name : split(path, '/')) {
    const StoredEntries& inside = entries(*entry);
    const auto found =
        std::ranges::lower_bound(inside, name, {}, [](const StoredEntry& each) { return std::string_view(each.name); });
    if (found == inside.end() || found->name != name) return unlisted_entry_of(*entry);
    entry = &*found;
  }
  return *entry;
}

ObjectSet contents_of_trees(const ObjectStore& objects, std::vector<ObjectId> trees) {
  ObjectSet contents;
  ObjectSet entered;  // apart, since a file may have the very bytes of a directory
  while (!trees.empty()) {
    const ObjectId tree = trees.back();
    trees.pop_back();
    if (!entered.insert(tree).second || !objects.has(tree)) continue;
    for (const StoredEntry& entry : unpack_tree(objects.read(tree))) {
      if (entry.kind == EntryKind::directory) {
        trees.push_back(entry.id);
      } else if (is_covered(entry.kind)) {
        contents.insert(entry.id);
      }
    }
  }
  contents.merge(entered);
  return contents;
}

void for_each_difference(TreeReader& trees, const StoredEntry& before, const StoredEntry& after,
                         const DifferenceVisitor& visit, const std::string& prefix) {
  if (before.kind == after.kind && before.id == after.id) return;
  const StoredEntry old_unlisted = unlisted_entry_of(before);
  const StoredEntry new_unlisted = unlisted_entry_of(after);
  std::span old_entries = trees.entries(before);
  std::span new_entries = trees.entries(after);
  while (!old_entries.empty() || !new_entries.empty()) {
    int order = old_entries.empty() ? 1 : -1;
    if (!old_entries.empty() && !new_entries.empty()) order = old_entries[0].name.compare(new_entries[0].name);
    const StoredEntry& was = order <= 0 ? old_entries[0] : old_unlisted;
    const StoredEntry& is = order >= 0 ? new_entries[0] : new_unlisted;
    if (order <= 0) old_entries = old_entries.subspan(1);
    if (order >= 0) new_entries = new_entries.subspan(1);
    if (was == is) continue;
    const std::string path = prefix + (order <= 0 ? was : is).name;
    if (visit(path, was, is)) for_each_difference(trees, was, is, visit, path + '/');
  }
}

bool is_implied(TreeReader& trees, const StoredEntry& before, const StoredEntry& after) {
  if (before.kind == EntryKind::absent) return !trees.entries(after).empty();
  return after.kind == EntryKind::absent && !trees.entries(before).empty();
}

bool is_out_of_sight(EntryKind before, EntryKind after) {
  const auto unseen = [](EntryKind kind) {
    return kind == EntryKind::absent || kind == EntryKind::ignored || kind == EntryKind::other_root ||
           kind == EntryKind::git_directory;
  };
  return unseen(before) && unseen(after);
}

bool is_out_of_sight(const StoredEntry& before, const StoredEntry& after, bool both_hold_all) {
  const auto seen_as = [&](const StoredEntry& entry) {
    return entry.ignored && !both_hold_all ? EntryKind::ignored : entry.kind;
  };
  return is_out_of_sight(seen_as(before), seen_as(after)) || (before.kind == EntryKind::ignored && after.ignored) ||
         before.kind == EntryKind::git_directory;
}

bool is_ignored(const StoredEntry& before, const StoredEntry& after) {
  return (before.ignored || before.kind == EntryKind::absent) && (after.ignored || after.kind == EntryKind::absent);
}

}  // namespace banyan
