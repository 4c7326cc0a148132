#include "direction/merge/merge_notices.h"

#include "base/ids.h"
#include "store/database.h"

namespace banyan {

void MergeNotices::add(const std::string& direction_id, bool unfinished, const std::string& text) {
  database_.transaction([&] {
    forget_failure(direction_id);
    database_.execute("INSERT INTO merge_notices VALUES (?, ?, ?, ?, ?, 0, 0)",
                      {new_id('n'), direction_id, unfinished, text, now()});
  });
}

void MergeNotices::add_outcome(const std::string& direction_id, const std::string& text) {
  add(direction_id, false, text);
}

void MergeNotices::add_failure(const std::string& direction_id, const std::string& text) {
  const auto known = database_.query("SELECT 1 FROM merge_notices WHERE direction = ? AND unfinished AND text = ?",
                                     {direction_id, text});
  if (known.empty()) add(direction_id, true, text);
}

void MergeNotices::forget_failure(const std::string& direction_id) {
  database_.execute("DELETE FROM merge_notices WHERE direction = ? AND unfinished", {direction_id});
}

std::string MergeNotices::take_untold_failure(const std::string& direction_id) {
  const auto rows = database_.query(
      "SELECT id, text FROM merge_notices WHERE direction = ? AND unfinished AND NOT told", {direction_id});
  if (rows.empty()) return {};
  database_.execute("UPDATE merge_notices SET told = 1 WHERE id = ?", {rows[0].text(0)});
  return rows[0].text(1);
}

std::vector<MergeNotice> MergeNotices::waiting() const {
  std::vector<MergeNotice> notices;
  for (const Row& row : database_.query("SELECT id, direction, unfinished, text, created_at FROM merge_notices WHERE "
                                        "NOT dismissed ORDER BY rowid")) {
    notices.push_back({row.text(0), row.text(1), row.integer(2) != 0, row.text(3), row.integer(4)});
  }
  return notices;
}

bool MergeNotices::dismiss(const std::string& id) {
  return database_.execute("UPDATE merge_notices SET dismissed = 1, told = 1 WHERE id = ? AND NOT dismissed", {id}) > 0;
}

}  // namespace banyan
