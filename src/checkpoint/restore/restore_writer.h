#pragma once

#include <set>
#include "checkpoint/checkpoints.h"
#include "checkpoint/on_disk.h"

namespace banyan {

/// Takes each step's path from `before` to `after`. It goes by what it finds on the disk, so it can be run again after
/// a crash, or with the steps inverted: a path that is already done is passed, and one in any third state is skipped.
///
/// All new content is first written to drafts, in folders of the roots that git does not look into, so that missing
/// data, a full disk and most permissions show before anything has changed. A file is then swapped out under a name of
/// the writer's, and deleted only after it has been read there and found to be `before`: a check ahead of a rename
/// would lose a write between the two.
class RestoreWriter {
 public:
  /// `id` tells this restore's temporary files apart. A directory's step comes before those inside it.
  RestoreWriter(const ObjectStore& objects, std::string id, const std::vector<FileChange>& steps);

  /// If it throws, it may leave temporary files.
  void run();

  /// Deletes the temporary files that a crash or a failure left.
  void clean_up();

  /// Whether it got past the drafts.
  bool has_begun() const { return begun_; }

  /// With their causes, by the index of the step.
  const std::map<std::size_t, std::string>& skipped() const { return skipped_; }

 private:
  /// A place in the writer's folder in this directory of the step's root, which is made if need be.
  Place temporary_place(const FileChange& step, const fs::path& directory, std::string_view use, std::size_t index);
  void remove_folder_in(const fs::path& root, const fs::path& directory);
  void open_up_directory(std::size_t index);
  void prepare(std::size_t index);
  void write_draft(const FileChange& step, const Place& place, const Place& draft);
  void sync_drafts() const;
  void clear(std::size_t index);
  void fill(std::size_t index);
  void swap_in(std::size_t index, const Place& draft, const Place& place);
  void discard_or_return(std::size_t index, const Place& swapped, const Place& place);
  void set_directory_mode(std::size_t index);

  const ObjectStore& objects_;
  std::string folder_;
  const std::vector<FileChange>& steps_;
  bool begun_ = false;
  std::vector<bool> due_;
  std::map<std::size_t, fs::path> drafts_;  // the directory whose folder has it, relative to the root
  std::set<std::pair<fs::path, fs::path>> with_folders_;
  std::map<std::size_t, std::string> skipped_;
};

}  // namespace banyan
