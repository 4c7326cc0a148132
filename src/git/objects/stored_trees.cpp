#include "git/objects/stored_trees.h"

#include <algorithm>

#include "base/text.h"
#include "git/binary_reader.h"
#include "git/objects/id_hasher.h"
#include "git/objects/object_files.h"
#include "git/repository.h"

namespace banyan {
namespace {

constexpr const char* tree_mode = "40000";
constexpr std::size_t most_compared_entries = 100'000;
constexpr std::size_t longest_compared_path = 1000;

/// Early versions of git stored more of a file's permissions, and some tools pad with zeros.
std::string usual_mode(std::string_view stored) {
  stored.remove_prefix(std::min(stored.find_first_not_of('0'), stored.size()));
  if (!stored.starts_with("100") || stored.size() != 6) return std::string(stored);
  return (stored[3] - '0') % 2 == 1 ? "100755" : "100644";
}

std::map<std::string, GitEntry, std::less<>> parse_tree(std::string_view bytes, std::size_t id_size) {
  std::map<std::string, GitEntry, std::less<>> entries;
  for (BinaryReader input(bytes, "tree"); !input.rest().empty();) {
    std::string mode = usual_mode(input.take(input.rest().find(' ')));
    input.take(1);
    std::string name(input.take(input.rest().find('\0')));
    input.take(1);
    if (name.empty() || name.find('/') != std::string::npos) throw input.damaged();
    if (mode == tree_mode) name += '/';
    entries.emplace_hint(entries.end(), std::move(name), GitEntry{std::move(mode), hex_of(input.take(id_size))});
  }
  return entries;
}

/// With its slash, if more follows.
std::string_view first_part_of(std::string_view path) {
  return path.substr(0, std::min(path.find('/'), path.size()) + 1);
}

}  // namespace

std::optional<GitObject> object_at_hand(const Git& git, const std::string& id) {
  return git.object_files() != nullptr && is_object_id(id) ? git.object_files()->read(id) : std::nullopt;
}

std::string write_object(const Git& git, const GitObject& object, std::size_t id_size) {
  if (auto id = git.object_files() != nullptr ? git.object_files()->write(object, id_size) : std::nullopt) return *id;
  const std::string type(name_of(object.type));
  return std::string(trim(git.run({"hash-object", "-w", "-t", type, "--stdin"}, {.input = object.bytes})));
}

const StoredTrees::Listing* StoredTrees::listing_at_hand(const std::string& tree) {
  if (const auto known = listings_.find(tree); known != listings_.end()) return &known->second;
  const auto object = object_at_hand(git_, tree);
  if (!object || object->type != ObjectType::tree) return nullptr;
  return &(listings_[tree] = parse_tree(object->bytes, tree.size() / 2));
}

const StoredTrees::Listing& StoredTrees::listing(const std::string& tree) {
  if (const Listing* known = listing_at_hand(tree)) return *known;
  return listings_[tree] = parse_tree(git_.run({"cat-file", "tree", tree}), tree.size() / 2);
}

GitEntry StoredTrees::entry(const std::string& tree, std::string_view path) {
  const Listing& entries = listing(tree);
  const std::string_view first = first_part_of(path);
  const auto found = entries.find(first);
  if (found == entries.end()) return {};
  return first.ends_with('/') ? entry(found->second.id, path.substr(first.size())) : found->second;
}

StoredTrees::Listing StoredTrees::edited(const std::string& tree, std::span<const Edit> edits, std::size_t id_size) {
  Listing entries = listing(tree);
  while (!edits.empty()) {
    const std::string name(first_part_of(edits.front().first));
    GitEntry entry = *edits.front().second;
    std::size_t count = 1;
    if (name.ends_with('/')) {
      std::vector<Edit> inner;
      for (count = 0; count < edits.size() && edits[count].first.starts_with(name); ++count)
        inner.emplace_back(edits[count].first.substr(name.size()), edits[count].second);
      const Listing folder = edited(entries[name].id, inner, id_size);
      entry = folder.empty() ? GitEntry{} : GitEntry{tree_mode, store(folder, id_size)};
    }
    edits = edits.subspan(count);
    entries.erase(name);
    if (!entry.exists()) continue;
    entries.erase(name.ends_with('/') ? name.substr(0, name.size() - 1) : name + '/');
    entries[name] = std::move(entry);
  }
  return entries;
}

std::string StoredTrees::store(const Listing& entries, std::size_t id_size) const {
  GitObject tree{ObjectType::tree};
  for (const auto& [name, entry] : entries) {
    tree.bytes.append(entry.mode).append(1, ' ').append(name, 0, name.find('/')).append(1, '\0');
    tree.bytes += raw_id(entry.id);
  }
  return write_object(git_, tree, id_size);
}

std::string StoredTrees::with(const std::string& tree, const GitEntries& entries) {
  return entries.empty() ? tree : stored_with(tree, entries, tree.size() / 2);
}

std::string StoredTrees::stored_with(const std::string& tree, const GitEntries& entries, std::size_t id_size) {
  std::vector<Edit> edits;
  edits.reserve(entries.size());
  for (const auto& [path, entry] : entries) edits.emplace_back(path, &entry);
  return store(edited(tree, edits, id_size), id_size);
}

bool StoredTrees::compare(const std::string& from, const std::string& to, const std::string& prefix,
                          std::vector<TreeChange>& found) {
  const Listing* before = listing_at_hand(from);
  const Listing* after = listing_at_hand(to);
  if (before == nullptr || after == nullptr || prefix.size() > longest_compared_path) return false;
  compared_ += before->size() + after->size();
  if (compared_ > most_compared_entries) return false;
  auto one = before->begin();
  auto other = after->begin();
  while (one != before->end() || other != after->end()) {
    const bool takes_one = other == after->end() || (one != before->end() && one->first <= other->first);
    const std::string& name = (takes_one ? one : other)->first;
    const GitEntry is = other != after->end() && other->first == name ? (other++)->second : GitEntry{};
    const GitEntry was = takes_one ? (one++)->second : GitEntry{};
    if (was == is) continue;
    if (!name.ends_with('/')) {
      found.push_back({prefix + name, was, is});
    } else if (!compare(was.id, is.id, prefix + name, found)) {
      return false;
    }
  }
  return true;
}

std::optional<std::vector<TreeChange>> StoredTrees::changes(const std::string& from, const std::string& to) {
  std::vector<TreeChange> found;
  return compare(from, to, "", found) ? std::optional(std::move(found)) : std::nullopt;
}

}  // namespace banyan
