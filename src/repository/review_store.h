#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"

namespace banyan {

class Database;

/// The user's remark on a line. It keeps the file as it was, so that the line can be found again.
struct LineComment {
  std::int64_t id = 0;
  std::string path;       // `root:path`
  std::int64_t line = 0;  // in `file_text`; for a removed line, that which follows it
  bool on_removed = false;
  std::string quote;
  std::string text;
  Timestamp sent_at = 0;
  std::string file_text;
};

struct FollowedLine {
  std::int64_t line = 0;  // where it is now, or what has taken its place
  bool changed = false;
};
FollowedLine follow_line(std::string_view before, std::string_view after, std::int64_t line);

/// Where the user last finished a review.
struct ReviewMark {
  std::string checkpoint;
  std::vector<std::string> paths;  // that the work had changed
  Timestamp made_at = 0;
};

/// The state of the review of one direction, or with an empty id of the mainline.
class ReviewStore {
 public:
  ReviewStore(Database& database, std::string workspace_id, std::string direction_id)
      : database_(database), workspace_(std::move(workspace_id)), direction_(std::move(direction_id)) {}

  /// The oldest first.
  std::vector<LineComment> comments() const;
  void add(LineComment comment) const;
  /// It counts as unsent again. Throws if there is none.
  void reword(std::int64_t id, const std::string& text) const;
  void remove(std::int64_t id) const;
  void mark_sent(std::int64_t id) const;

  /// The digests of the diffs that were ticked off, by `root:path`.
  std::map<std::string, std::string> ticks() const;
  /// An empty digest takes the tick away.
  void tick(const std::string& path, const std::string& digest) const;

  /// Nothing once its checkpoint has been pruned.
  std::optional<ReviewMark> mark() const;
  void set_mark(const ReviewMark& mark) const;

 private:
  Database& database_;
  std::string workspace_;
  std::string direction_;
};

}  // namespace banyan
