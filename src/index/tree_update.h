#pragma once

#include <map>
#include <string>

#include "index/change_feed.h"
#include "index/file_table.h"
#include "index/node.h"
#include "scope/location.h"

namespace banyan {

/// The paths that must be read again, as a tree.
struct StalePaths {
  bool named = false;  // this very entry, and if it is a directory, all beneath it
  std::map<std::string, StalePaths, std::less<>> beneath;

  void add(std::string_view path);
};

/// One pass that brings a tree of nodes up to date with the disk, keeping every node that it can.
class TreeUpdate {
 public:
  TreeUpdate(const Boundary& boundary, fs::path root, ChangeFeed::Subscription& changes, UnlistedTest unlisted,
             const PathSet* only);

  /// `before` may be null. `above` has the rules and problems from outside the root. Throws if the root cannot be
  /// opened or holds too much.
  NodePtr run(const NodePtr& before, const StalePaths& stale, const Listing& above);

  /// Why the next update must read everything again; empty if the change feed can be relied on.
  const std::string& blind_spot() const { return blind_spot_; }

 private:
  struct Place {
    std::string prefix;  // relative, empty or ending in a slash
    const Fd& handle;
  };

  NodePtr update_directory(const NodePtr& before, const std::string& name, const std::string& prefix,
                           const StalePaths& stale, const Listing& above, bool whole);
  void read_directory(Listing& listing, const Node* before, const Place& place, const StalePaths& stale);
  void patch_directory(Listing& listing, const Node& before, const Place& place, const StalePaths& stale);
  NodePtr read_entry(Listing& listing, const NodePtr& before, const std::string& name, const Place& place,
                     const StalePaths& stale);
  void note_unreadable(Listing& listing, const std::string& relative);

  const Boundary& boundary_;
  const fs::path root_;
  ChangeFeed::Subscription& changes_;
  UnlistedTest unlisted_;
  const PathSet* only_;
  Fd root_handle_;
  std::size_t entry_count_ = 0;
  std::string blind_spot_;
};

}  // namespace banyan
