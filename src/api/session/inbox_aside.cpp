// The inbox's changes to files that run programs outside the sandbox.
#include <fmt/format.h>

#include <sys/stat.h>

#include "api/request.h"
#include "api/session/inbox.h"
#include "base/line_diff.h"
#include "base/text.h"
#include "git/patch.h"
#include "session/sessions.h"
#include "team/team.h"
#include "turn/change_summary.h"
#include "turn/guard/answer.h"

namespace banyan {
namespace {

constexpr std::size_t largest_shown_control = 200'000;

/// With what a diff of its bytes would not show.
std::string shown_control(const ControlVersion& version, const ControlVersion& other) {
  if (version.is_link()) return fmt::format("[a link to {}]\n", version.bytes);
  const bool tells_mode = other.kind == EntryKind::file && (version.mode & ~other.mode & S_IXUSR) != 0;
  return (tells_mode ? "[executable]\n" : "") + valid_utf8(version.bytes);
}

FileDiff aside_edit(const Scope& scope, const AsideFile& file) {
  const ControlVersion& before = file.without_change;
  const ControlVersion& after = file.with_change;
  if (!before.is_held() || !after.is_held() || before.bytes.size() + after.bytes.size() > largest_shown_control) {
    return {.path = scope.label(file.path), .too_large = true};
  }
  return {scope.label(file.path), shown_control(before, after), shown_control(after, before)};
}

void add_diff_lines(std::vector<std::string>& lines, const FileDiff& edit) {
  lines.push_back(quoted_path(edit.path) + (edit.too_large ? " is too large to show" : ""));
  for (const auto& [kind, text, number] : diff_lines(edit.old_text, edit.new_text, 2)) {
    using enum DiffLine::Kind;
    lines.push_back(kind == gap ? "  …"
                                : fmt::format("{} {}",
                                              kind == added     ? '+'
                                              : kind == removed ? '-'
                                                                : ' ',
                                              text));
  }
}

std::vector<InboxItem> aside_items(Request& request) {
  std::vector<InboxItem> items;
  for (const AsideChange& change : AsideStore(request.services().database).waiting()) {
    InboxItem& item = items.emplace_back(item_asked_by(request.services().teams.store(), change.session));
    std::vector<FileDiff> edits;
    std::vector<std::string> labels;
    for (const AsideFile& file : change.files) {
      add_diff_lines(item.details, edits.emplace_back(aside_edit(change.session.scope, file)));
      labels.push_back(edits.back().path);
    }
    item.id = change.id;
    item.kind = change.in_place ? InboxKind::in_place : InboxKind::set_aside;
    item.title = fmt::format("{} a change that can run programs outside the sandbox: {}",
                             change.in_place ? "Keep" : "Apply", name_some(labels, 3));
    item.since.time = change.created_at;
    item.edits = std::move(edits);
  }
  return items;
}

bool answer_aside(Request& request, const std::string& id, const Answer& answer) {
  for (AsideChange& change : AsideStore(request.services().database).waiting()) {
    if (change.id != id) continue;
    answer_aside_change(request.services().sessions.host(), request.caller(), std::move(change),
                        answer.decision != Decision::reject);
    return true;
  }
  return false;
}

}  // namespace

InboxSource aside_inbox() { return {aside_items, answer_aside}; }

}  // namespace banyan
