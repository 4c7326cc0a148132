#pragma once

#include "base/json.h"
#include "git/patch.h"

namespace banyan {

struct ReviewedFile {
  std::string root;
  std::string path;
  std::string renamed_from;
  std::string_view status;   // "added", "deleted", "modified", "renamed" or "mode"
  std::string_view omitted;  // why it has no lines: "binary", "too large", "directory" and so on
  std::string old_mode;      // these two only if they differ
  std::string new_mode;
};

/// The changes of several repositories, for a page. Every file is listed, and says how many lines it leaves out.
class Review {
 public:
  void add(const ReviewedFile& file, const std::vector<PatchHunk>& hunks = {});
  json::object take_json();

 private:
  json::array files_;
  std::size_t lines_ = 0;
  std::size_t bytes_ = 0;
};

/// All but the root.
ReviewedFile reviewed_file(const FilePatch& patch);

}  // namespace banyan
