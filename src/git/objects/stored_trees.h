#pragma once

#include <map>
#include <span>

#include "git/git.h"
#include "git/objects/pack_reader.h"

namespace banyan {

/// Empty where there is no file.
struct GitEntry {
  std::string mode;
  std::string id;

  bool exists() const { return !id.empty(); }
  bool is_file() const { return mode.starts_with("100"); }
  bool is_submodule() const { return mode == "160000"; }
  bool operator==(const GitEntry&) const = default;
};

/// By path.
using GitEntries = std::map<std::string, GitEntry>;

struct TreeChange {
  std::string path;
  GitEntry before;
  GitEntry after;

  std::size_t id_size() const { return (before.exists() ? before : after).id.size() / 2; }
};

/// From the repository's files, if `git` has them and they hold it.
std::optional<GitObject> object_at_hand(const Git& git, const std::string& id);

/// Returns its id.
std::string write_object(const Git& git, const GitObject& object, std::size_t id_size);

/// Git's trees, at the cost of the folders that are looked into. An index would cost as much as the whole repository.
class StoredTrees {
 public:
  explicit StoredTrees(const Git& git) : git_(git) {}

  /// Of a file, a link or a submodule.
  GitEntry entry(const std::string& tree, std::string_view path);

  /// Stores the tree that has these entries instead. One that does not exist is taken out, and one that does replaces
  /// whatever is in its way.
  std::string with(const std::string& tree, const GitEntries& entries);
  /// Stores the tree that has only these.
  std::string of(const GitEntries& entries, std::size_t id_size) { return stored_with("", entries, id_size); }

  /// Nothing if a tree is not at hand, or if there are so many that git's own comparison is quicker.
  std::optional<std::vector<TreeChange>> changes(const std::string& from, const std::string& to);

 private:
  /// In git's order, since the name of a tree ends in a slash here.
  using Listing = std::map<std::string, GitEntry, std::less<>>;
  using Edit = std::pair<std::string_view, const GitEntry*>;

  const Listing* listing_at_hand(const std::string& tree);
  const Listing& listing(const std::string& tree);
  Listing edited(const std::string& tree, std::span<const Edit> edits, std::size_t id_size);
  std::string stored_with(const std::string& tree, const GitEntries& entries, std::size_t id_size);
  std::string store(const Listing& entries, std::size_t id_size) const;
  bool compare(const std::string& from, const std::string& to, const std::string& prefix,
               std::vector<TreeChange>& found);

  const Git& git_;
  std::map<std::string, Listing> listings_{{"", {}}};  // by id
  std::size_t compared_ = 0;
};

}  // namespace banyan
