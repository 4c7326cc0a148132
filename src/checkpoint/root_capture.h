#pragma once

#include "checkpoint/survey.h"

namespace banyan {

/// A root or a git directory as it was captured, and all that the next capture can take over from it.
struct RootCapture {
  CapturedRoot root;
  std::vector<std::string> notices;
  std::vector<fs::path> unheld;

  std::shared_ptr<SurveyedDirectory> top;
  TrackedLists tracked;
  std::string shape;
  std::string inclusion;
  bool spare_tracked = false;
  std::uint64_t unstamped_cost = 0;  // what has been read since the stamps were saved
};

struct CaptureStore {
  const ObjectStore& objects;
  ObjectBatch& batch;
  FileTables& tables;
  fs::path stamps_directory;
};

/// Adds what has changed since `earlier`, which may be empty, to the batch. Unless `contents_kept`, the store may have
/// dropped some of what `earlier` names.
RootCapture capture_root(const CaptureSource& source, const Root& root, const FileTree& tree, const CaptureStore& store,
                         const RootCapture& earlier, bool contents_kept);

/// The same for all the files of a git directory. Nothing if it has gone.
std::optional<RootCapture> capture_git_directory(const CaptureSource& source, const fs::path& directory,
                                                 const CaptureStore& store, const RootCapture& earlier,
                                                 bool contents_kept);

}  // namespace banyan
