#pragma once

#include <string>
#include <vector>

#include "base/time.h"

namespace banyan {

class Database;

struct MergeNotice {
  std::string id;
  std::string direction_id;
  bool unfinished = false;  // the recovery has failed, and is tried again
  std::string text;
  Timestamp created_at = 0;
};

/// What became of interrupted merges. It is kept until the user dismisses it, since whichever request comes first
/// after a crash does the recovery, and nobody may be reading that one's output.
class MergeNotices {
 public:
  explicit MergeNotices(Database& database) : database_(database) {}

  /// Each takes the place of what was said of the direction's unfinished merge.
  void add_outcome(const std::string& direction_id, const std::string& text);
  void add_failure(const std::string& direction_id, const std::string& text);
  void forget_failure(const std::string& direction_id);

  /// The failure's text the first time; empty after that.
  std::string take_untold_failure(const std::string& direction_id);

  /// Those that are not dismissed, the oldest first.
  std::vector<MergeNotice> waiting() const;
  /// False if none waits under the id.
  bool dismiss(const std::string& id);

 private:
  void add(const std::string& direction_id, bool unfinished, const std::string& text);

  Database& database_;
};

}  // namespace banyan
