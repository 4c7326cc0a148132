#pragma once

#include "git/patch.h"
#include "turn/change_summary.h"

namespace banyan {

BOOST_DEFINE_ENUM_CLASS(NumberedLineKind, same, added, removed);

struct NumberedLine {
  NumberedLineKind kind = NumberedLineKind::same;
  std::string text;
  Omittable<std::int64_t> old_line;
  Omittable<std::int64_t> new_line;
  Omittable<bool> no_newline;
};
BOOST_DESCRIBE_STRUCT(NumberedLine, (), (kind, text, old_line, new_line, no_newline));

struct NumberedHunk {
  std::string header;
  std::vector<NumberedLine> lines;
};
BOOST_DESCRIBE_STRUCT(NumberedHunk, (), (header, lines));

NumberedHunk numbered_hunk(const PatchHunk& hunk);

inline constexpr std::uint64_t largest_reviewed_file = 4'000'000;

struct ReviewedFile {
  std::string root;
  std::string path;
  Omittable<std::string> renamed_from;
  ChangeStatus status = ChangeStatus::modified;
  Omittable<std::string_view> omitted;  // why it has no lines: "binary", "too large", "directory" and so on
  std::string old_mode;
  std::string new_mode;
  // Of a direction's or the mainline's work.
  Omittable<std::string> digest;  // changes with its diff
  Omittable<bool> seen;
  // `Review::add` fills in the rest.
  std::size_t added = 0;
  std::size_t removed = 0;
  Omittable<std::size_t> lines_left_out;
  std::vector<NumberedHunk> hunks;

  std::string label() const { return root + ':' + path; }
  /// Only if they differ.
  Omittable<std::vector<std::string>> modes() const;
};
BOOST_DESCRIBE_STRUCT(ReviewedFile, (),
                      (root, path, label, status, added, removed, renamed_from, omitted, modes, lines_left_out, digest,
                       seen, hunks));

/// The changes of several repositories, for a page. Every file is listed, and says how many lines it leaves out.
class Review {
 public:
  void add(ReviewedFile file, const std::vector<PatchHunk>& hunks = {});
  const std::vector<ReviewedFile>& files() const { return files_; }

  Omittable<std::vector<GitChange>> git;
  Omittable<IsoTime> reviewed_at;  // the user's last review of this work
  std::size_t most_lines_of_a_file = 5000;

 private:
  std::vector<ReviewedFile> files_;
  std::size_t lines_ = 0;
  std::size_t bytes_ = 0;
};
BOOST_DESCRIBE_STRUCT(Review, (), (files, git, reviewed_at));

/// All but the root.
ReviewedFile reviewed_file(const FilePatch& patch);

}  // namespace banyan
