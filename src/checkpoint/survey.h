#pragma once

#include "checkpoint/included_files.h"
#include "checkpoint/root_repositories.h"
#include "checkpoint/stamps.h"
#include "checkpoint/stored_tree.h"

namespace banyan {

struct SurveyedDirectory;

/// A node of the file table, with what a checkpoint makes of it.
struct SurveyedEntry {
  NodePtr node;
  EntryKind kind = EntryKind::absent;
  bool counts = false;  // against the root's cap
  std::uint32_t mode = 0;
  std::uint64_t size = 0;
  ObjectId id;
  Stamp stamp;  // none if the file's status proves nothing
  std::shared_ptr<SurveyedDirectory> directory;

  bool has_content() const { return kind == EntryKind::file || kind == EntryKind::link; }
  bool is_left_out() const { return kind == EntryKind::too_large || kind == EntryKind::unreadable; }
  /// Even an empty file takes room.
  std::uint64_t cost() const { return counts ? std::max<std::uint64_t>(size, 256) : 0; }
  void leave_out_as_too_large(const FileStatus& status);
};

/// Never changes once it is stored, and is then shared with later surveys for as long as its node is.
struct SurveyedDirectory {
  NodePtr node;
  std::vector<SurveyedEntry> entries;
  std::optional<ObjectId> tree;  // once it is stored
  // These are of all beneath it.
  std::uint64_t cost = 0;
  std::size_t left_out = 0;
  bool has_ignored = false;
  bool provisional = false;  // it may change though its node does not
};

/// A file or link whose content is yet to be stored.
struct UnreadEntry {
  SurveyedEntry* entry;
  std::string path;
  bool was_held;
};

/// How much of an earlier survey still holds.
struct SurveyTrust {
  bool contents = false;   // the store still has them
  bool shape = false;      // the caps and the inner roots are the same
  bool inclusion = false;  // the same ignored files are wanted
};

/// Decides what a checkpoint holds of one root, without reading any file. It visits only what has changed.
struct Survey {
  const CaptureSource& source;
  const Root& root;
  const Fd& root_handle;
  const ObjectStore& objects;
  const IncludedFiles& included;
  const Stamps& stamps;
  RootRepositories& repositories;
  SurveyTrust trust;
  bool spare_tracked = false;  // tells tracked files apart, which takes git and matters only near the cap

  std::vector<std::string> inner_roots = inner_root_prefixes(source.boundary.scope(), root);
  std::vector<UnreadEntry> unread;
  std::uint64_t held_cost = 0;  // of the files that need no reading

  std::shared_ptr<SurveyedDirectory> visit(const NodePtr& node, const std::string& prefix,
                                           const std::shared_ptr<SurveyedDirectory>& earlier);

 private:
  void visit_directory(SurveyedEntry& entry, const std::string& path, const SurveyedEntry* earlier);
  void visit_file(SurveyedEntry& entry, const std::string& path, const SurveyedEntry* earlier);
  NodePtr list_ignored(const std::string& prefix) const;
};

}  // namespace banyan
