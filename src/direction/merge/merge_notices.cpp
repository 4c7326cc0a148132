#include "direction/merge/merge_notices.h"

#include "base/ids.h"
#include "store/database.h"

namespace banyan {

namespace {

Columns merge_notice_columns(MergeNotice& notice) {
  return {{"id", notice.id},
          {"direction", notice.direction_id},
          {"unfinished", notice.unfinished},
          {"text", notice.text},
          {"created_at", notice.created_at}};
}

}  // namespace

void MergeNotices::add(const std::string& direction_id, bool unfinished, const std::string& text) {
  database_.transaction([&] {
    forget_failure(direction_id);
    database_.write("INSERT INTO merge_notices", merge_notice_columns,
                    MergeNotice{new_id('n'), direction_id, unfinished, text, now()},
                    {{"told", false}, {"dismissed", false}});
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
  return database_.value(
      "UPDATE merge_notices SET told = 1 WHERE direction = ? AND unfinished AND NOT told RETURNING text",
      {direction_id});
}

std::vector<MergeNotice> MergeNotices::waiting() const {
  return database_.select(merge_notice_columns, "merge_notices WHERE NOT dismissed ORDER BY rowid");
}

bool MergeNotices::dismiss(const std::string& id) {
  return database_.execute("UPDATE merge_notices SET dismissed = 1, told = 1 WHERE id = ? AND NOT dismissed", {id}) > 0;
}

}  // namespace banyan
