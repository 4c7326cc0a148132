#pragma once

#include <functional>

#include "git/trees.h"

namespace banyan {

/// Banyan's own `index.lock` in a repository, which keeps the user's git out while a merge changes it.
///
/// Git meanwhile works on a copy of the index. The lock that git itself leaves after a kill could not be told from that
/// of a running `git commit`; this one has a signature, and so recovery never takes away somebody else's.
class IndexHold {
 public:
  /// Takes over a lock that an earlier daemon left. Refuses if another program has it.
  explicit IndexHold(fs::path git_dir);
  IndexHold(const IndexHold&) = delete;
  IndexHold& operator=(const IndexHold&) = delete;
  ~IndexHold();

  /// The index changes only if `work` returns.
  void change(const Git& git, const std::function<void(const Git&)>& work) const;
  /// The same for work that touches only the paths of `changes`, after `staged` has been staged. Git gets just their
  /// part of the index, and is not started if there are no changes.
  void change_part(const Git& git, const fs::path& work_tree, const std::vector<TreeChange>& staged,
                   const std::vector<TreeChange>& changes, const std::function<void(const Git&)>& work) const;

  /// Makes an earlier copy the index again.
  void replace_with(const fs::path& copy) const;

  /// Throws as the constructor does, without taking the lock.
  static void require_free(const fs::path& git_dir);
  static void release(const fs::path& git_dir);

 private:
  Fd create(const std::string& name) const;
  void begin_with(const Fd& index) const;
  void publish(const char* draft) const;
  void write(const char* name, std::string_view bytes, std::int64_t modified_ns) const;

  fs::path git_dir_;
  Fd directory_;
};

}  // namespace banyan
