#pragma once

#include "checkpoint/restore/root_draft.h"

namespace banyan {

/// Keeps an SQLite database and the files that belong to it of one moment.
class DatabasePlanner {
 public:
  explicit DatabasePlanner(RootDraft& draft) : draft_(draft) {}

  void begin_transition() { folded_.clear(); }

  /// The path itself, unless it is a file that belongs to a database.
  std::string database_of(const std::string& path);

  /// Closing a database folds its log into it, which changes both files and no data. If no more than that has happened
  /// to the one that this path belongs to, plans all its files and returns true.
  bool follows_folded_log(const std::string& path);

  /// A database and its companions go back together or not at all, and nothing goes back under a writer.
  void spare_files_in_use();

 private:
  RootDraft& draft_;
  std::map<std::string, bool> folded_;  // for the latest transition, since finding out reads the whole database
};

}  // namespace banyan
