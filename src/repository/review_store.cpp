#include "repository/review_store.h"

#include "base/error.h"
#include "base/line_diff.h"
#include "store/database.h"

namespace banyan {
namespace {

std::string at_reviewed_place(const std::string& statement, const std::string& more = {}) {
  return statement + " WHERE workspace = ? AND direction IS ?" + more;
}

Columns new_comment_columns(LineComment& comment) {
  return {{"path", comment.path},          {"line", comment.line}, {"on_removed", comment.on_removed},
          {"quote", comment.quote},        {"text", comment.text}, {"sent_at", comment.sent_at},
          {"file_text", comment.file_text}};
}

Columns line_comment_columns(LineComment& comment) {
  Columns columns = new_comment_columns(comment);
  columns.emplace_back("id", comment.id);
  return columns;
}

Columns review_mark_columns(ReviewMark& mark) {
  return {{"checkpoint", mark.checkpoint}, {"paths", mark.paths, '\0'}, {"made_at", mark.made_at}};
}

}  // namespace

FollowedLine follow_line(std::string_view before, std::string_view after, std::int64_t line) {
  std::int64_t in_before = 0;
  std::int64_t in_after = 0;
  for (const DiffLine& each : diff_lines(before, after, before.size() + after.size())) {
    if (each.kind != DiffLine::Kind::removed) ++in_after;
    if (each.kind == DiffLine::Kind::added || ++in_before != line) continue;
    return each.kind == DiffLine::Kind::same ? FollowedLine{in_after} : FollowedLine{in_after + 1, true};
  }
  return {line + in_after - in_before};
}

std::vector<LineComment> ReviewStore::comments() const {
  return database_.select(line_comment_columns, at_reviewed_place("review_comments", " ORDER BY id"),
                          {workspace_, null_if_empty(direction_)});
}

void ReviewStore::add(LineComment comment) const {
  Columns columns = new_comment_columns(comment);
  columns.insert(columns.end(), {{"workspace", workspace_}, {"direction", null_if_empty(direction_)}});
  database_.write("INSERT INTO review_comments", std::move(columns));
}

void ReviewStore::reword(std::int64_t id, const std::string& text) const {
  if (database_.execute(at_reviewed_place("UPDATE review_comments SET text = ?, sent_at = 0", " AND id = ?"),
                        {text, workspace_, null_if_empty(direction_), id}) == 0)
    throw Error(ErrorKind::not_found, "that comment has been deleted");
}

void ReviewStore::remove(std::int64_t id) const {
  database_.execute(at_reviewed_place("DELETE FROM review_comments", " AND id = ?"),
                    {workspace_, null_if_empty(direction_), id});
}

void ReviewStore::mark_sent(std::int64_t id) const {
  database_.execute("UPDATE review_comments SET sent_at = ? WHERE id = ?", {now(), id});
}

std::map<std::string, std::string> ReviewStore::ticks() const {
  std::map<std::string, std::string> found;
  for (const Row& row : database_.query(at_reviewed_place("SELECT path, digest FROM review_ticks"),
                                        {workspace_, null_if_empty(direction_)}))
    found[row.get("path")] = row.get("digest");
  return found;
}

void ReviewStore::tick(const std::string& path, const std::string& digest) const {
  database_.transaction([&] {
    database_.execute(at_reviewed_place("DELETE FROM review_ticks", " AND path = ?"),
                      {workspace_, null_if_empty(direction_), path});
    if (digest.empty()) return;
    database_.write(
        "INSERT INTO review_ticks",
        {{"workspace", workspace_}, {"direction", null_if_empty(direction_)}, {"path", path}, {"digest", digest}});
  });
}

std::optional<ReviewMark> ReviewStore::mark() const {
  return first_of(database_.select(review_mark_columns, at_reviewed_place("review_marks"),
                                   {workspace_, null_if_empty(direction_)}));
}

void ReviewStore::set_mark(const ReviewMark& mark) const {
  database_.transaction([&] {
    database_.execute(at_reviewed_place("DELETE FROM review_marks"), {workspace_, null_if_empty(direction_)});
    database_.write("INSERT INTO review_marks", review_mark_columns, mark,
                    {{"workspace", workspace_}, {"direction", null_if_empty(direction_)}});
  });
}

}  // namespace banyan
