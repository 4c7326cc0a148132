#pragma once

#include "checkpoint/included_files.h"
#include "checkpoint/rebuildable.h"
#include "checkpoint/root_repositories.h"
#include "checkpoint/stamps.h"
#include "checkpoint/stored_tree.h"

namespace banyan {

struct SurveyedDirectory;

/// Bytes that count against a root's budget. Ignored files have one of their own, so that data cannot push work out.
struct SurveyCost {
  std::uint64_t work = 0;
  std::uint64_t ignored = 0;

  SurveyCost& operator+=(const SurveyCost& other) {
    work += other.work;
    ignored += other.ignored;
    return *this;
  }
};

/// A node of the file table, with what a checkpoint makes of it.
struct SurveyedEntry {
  NodePtr node;
  EntryKind kind = EntryKind::absent;
  bool counts = false;  // against the budget
  bool ignored = false;
  std::uint32_t mode = 0;
  std::uint64_t size = 0;
  ObjectId id;
  Stamp stamp;  // none if the file's status proves nothing
  std::shared_ptr<SurveyedDirectory> directory;

  bool has_content() const { return kind == EntryKind::file || kind == EntryKind::link; }
  bool is_left_out() const { return kind == EntryKind::too_large || kind == EntryKind::unreadable; }
  SurveyCost cost() const;
  void leave_out_as_too_large(const FileStatus& status);
};

/// What decides which of a directory's files are held.
enum class SurveyArea : std::uint8_t {
  work,
  ignored,
  partly_tracked,  // ignored, but for the files that git tracks all the same
  rebuildable,     // only those files are held, and what `IncludedFiles` names
  git,
};

/// Never changes once it is stored, and is then shared with later surveys for as long as its node is.
struct SurveyedDirectory {
  NodePtr node;
  SurveyArea area = SurveyArea::work;
  std::vector<SurveyedEntry> entries;
  std::optional<ObjectId> tree;  // once it is stored

  // These are of all beneath it.
  SurveyCost cost;
  std::size_t left_out = 0;
  std::vector<std::string> repositories;  // the prefixes, in the root, of work trees and bare repositories
  bool asked_git = false;                 // it depends on what is tracked
  bool provisional = false;               // it may change though its node does not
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
  bool shape = false;      // the settings and the inner roots are the same
  bool inclusion = false;  // the same files are tracked and included
};

/// What a root's survey needs and a git directory's does not.
struct RootRules {
  RootRepositories repositories;
  IncludedFiles included;
  RebuildableFolders rebuildable;
  std::vector<std::string> inner_roots;
};

/// More left-out files than this in one folder are dealt with as the folder.
inline constexpr std::size_t most_left_out_singly = 32;

/// Decides what a checkpoint holds of a root or a git directory, without reading any file. It visits only what has
/// changed.
struct Survey {
  const CaptureSource& source;
  const fs::path& top;
  const Fd& top_handle;
  const ObjectStore& objects;
  FileTables& tables;
  const Stamps& stamps;
  RootRules* rules;  // null in a git directory
  SurveyTrust trust;
  bool spare_tracked = false;  // tells tracked files apart, which matters only near the budget

  std::vector<UnreadEntry> unread;
  SurveyCost held_cost;  // of the files that need no reading

  std::shared_ptr<SurveyedDirectory> visit(const NodePtr& node, const std::string& prefix, SurveyArea area,
                                           const std::shared_ptr<SurveyedDirectory>& earlier);

  Stamp stamp_for(std::string_view path, const FileStatus& status) const;

 private:
  void visit_directory(SurveyedEntry& entry, const std::string& path, SurveyArea area, const SurveyedEntry* earlier);
  void visit_file(SurveyedEntry& entry, const std::string& path, SurveyArea area, const SurveyedEntry* earlier);
  void leave_out_if_too_large(SurveyedEntry& folder, std::size_t first_unread);
  bool counts(const std::string& path, const SurveyedEntry& entry) const;
  bool is_insisted_on(const std::string& path) const;
  bool is_bare_repository(const Node& directory, const std::string& prefix) const;
  NodePtr list_rebuildable(const std::string& prefix) const;
};

}  // namespace banyan
