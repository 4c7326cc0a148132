#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "index/encoding_rules.h"
#include "index/ignore.h"
#include "os/handles.h"

namespace banyan {

struct Node;
using NodePtr = std::shared_ptr<const Node>;

/// Something in a directory that could not be read or used.
struct Problem {
  fs::path path;
  std::string cause;

  bool operator==(const Problem&) const = default;
};

struct Listing {
  std::vector<NodePtr> entries;  // by the bytes of their names; without `.git`, FIFOs, sockets and devices
  bool has_git = false;          // an entry named `.git`
  bool complete = true;          // false if it could not be read, so that a missing entry proves nothing
  bool only_tracked = false;     // git's rules ignore it, and the entries are those that git tracks all the same
  std::vector<Problem> problems;
  IgnoreRules rules;  // for its entries
  EncodingRules encodings;
};

/// A file, link or directory as it was at one moment. Nodes never change: a change makes a new node and new
/// ancestors, and shares the rest. So if two trees hold the same node, nothing at or beneath it changed between them.
/// The converse does not hold: a new node may have the old content.
struct Node {
  std::string name;
  FileStatus status;  // of a directory, only the type and, unless it is ignored, the mode are kept current
  bool ignored = false;
  bool settled = true;                     // false if it was seen so soon after a write that its times prove nothing
  std::unique_ptr<const Listing> listing;  // of a directory that is not ignored
  EncodingName encoding;                   // of a file in a root's tree: its `working-tree-encoding`
  mutable std::atomic<std::uint64_t> text_key = 0;  // where the text index holds its content

  bool is_file() const { return status.type == FileType::file; }
  bool is_directory() const { return status.type == FileType::directory; }
  std::string_view encoding_name() const { return encoding ? *encoding : std::string_view(); }

  /// Null if there is none. Takes a relative path.
  NodePtr find(std::string_view path) const;
};

/// The directory at a prefix, which is empty or ends in a slash. Null if there is none, or it is ignored.
NodePtr listed_directory(const NodePtr& top, std::string_view prefix);

/// Whether a later write to the file is sure to change its status, given the clocks' coarse ticks.
bool has_settled(const FileStatus& status);

/// Whether a file that had settled is still as it was.
bool same_status(const FileStatus& before, const FileStatus& after);

/// Calls `visit(prefix, node)` for each entry beneath a directory that is not ignored, depth first, and enters a
/// directory if that returns true. `prefix` is the path of the entry's directory, empty or ending in a slash.
template <class Visit>
void for_each_entry(const Node& directory, std::string& prefix, const Visit& visit) {
  if (!directory.listing) return;
  for (const NodePtr& entry : directory.listing->entries) {
    if (entry->ignored || !visit(std::as_const(prefix), entry) || !entry->listing) continue;
    const std::size_t size = prefix.size();
    prefix.append(entry->name) += '/';
    for_each_entry(*entry, prefix, visit);
    prefix.resize(size);
  }
}

/// Calls `visit` for each path whose nodes differ between two trees, ignored entries and directories too, a
/// directory before its contents. Either node may be null. The time taken follows the changes, not the trees' size.
using ChangeVisitor = std::function<void(const std::string& path, const NodePtr& before, const NodePtr& after)>;
void for_each_change(const Node* before, const Node* after, const ChangeVisitor& visit);

}  // namespace banyan
