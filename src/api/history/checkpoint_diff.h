#pragma once

#include "api/history/checkpoint_view.h"
#include "api/review/review_view.h"

// What changed from a checkpoint to another.
namespace banyan {

struct CheckpointDiffArguments {
  BANYAN_POSITIONAL(std::string, from, "A checkpoint");
  BANYAN_OPTIONAL_POSITIONAL(std::optional<std::string>, to, "Another one; by default, the files as they are");
  BANYAN_OPTION(bool, patch, "Print a patch; with --json, hunks", .letter = 'p');
  BANYAN_OPTION(std::optional<std::string>, root, "Only this root, with paths relative to it");
  BANYAN_OPTION(Strings, path, "Only this file or folder");
};
BOOST_DESCRIBE_STRUCT(CheckpointDiffArguments, (), (from, to, patch, root, path));

struct DiffedFile : ShownChange {
  Omittable<bool> binary;
  Omittable<std::vector<NumberedHunk>> hunks;
};
BOOST_DESCRIBE_STRUCT(DiffedFile, (ShownChange), (binary, hunks));

struct CheckpointDiff {
  std::vector<DiffedFile> files;
  std::vector<GitChange> git;
  std::string from;
  std::optional<std::string> to;
  std::vector<FileChange> changes;  // one for each of `files`
};
BOOST_DESCRIBE_STRUCT(CheckpointDiff, (), (files, git, from, to));

/// Without --json, a patch goes to the client as it is made.
CheckpointDiff diff_checkpoints(Request& request, const CheckpointDiffArguments& given);
std::string checkpoint_diff_text(const CheckpointDiff& diff, const CheckpointDiffArguments& given);

}  // namespace banyan
