#include "turn/guard/answer.h"

#include <fmt/format.h>

#include "direction/directions.h"
#include "git/line_merge.h"
#include "turn/guard/git_verdict.h"
#include "turn/guard/review.h"
#include "turn/turn.h"

namespace banyan {
namespace {

void move_to_mainline(AsideChange& change) {
  Scope& scope = change.session.scope;
  for (AsideFile& file : change.files) {
    const Root* root = scope.owner(file.path);
    if (root == nullptr || root->mainline_path.empty()) continue;
    file.path = root->mainline_path / file.path.lexically_relative(root->path);
    file.was_staged = false;
  }
  for (Root& root : scope.roots) {
    if (!root.mainline_path.empty()) root.path = root.spelling = std::exchange(root.mainline_path, {});
  }
  change.session.direction_id.clear();
}

/// The file as it is, with the change from one version to the other.
std::optional<ControlVersion> carried_over(const SessionScope& session, const AsideFile& file,
                                           const ControlVersion& present, const ControlVersion& from,
                                           const ControlVersion& to) {
  if (!to.is_held() || !present.is_held()) return std::nullopt;
  if (present == from || present == to) return to;
  if (present.kind != EntryKind::file || from.is_link() || to.kind != EntryKind::file) return std::nullopt;
  if (file.is_config)
    return ControlVersion{present.kind, present.mode, with_config_changes(present.bytes, from.bytes, to.bytes)};
  const auto git = find_trusted_program("git", session.caller().env, session.sandbox_policy());
  auto merged = git ? merge_lines(*git, present.bytes, from.bytes, to.bytes) : std::nullopt;
  return merged ? std::optional(ControlVersion{to.kind, to.mode, std::move(*merged)}) : std::nullopt;
}

void write_answer(const SessionScope& session, const AsideChange& change, bool accepted) {
  const auto work = session.begin_work();
  std::vector<std::pair<ControlVersion, ControlVersion>> steps;
  for (const AsideFile& file : change.files) {
    const Root* root = session.scope().owner(file.path);
    ControlVersion present = read_control(file.path);
    auto wanted = accepted ? carried_over(session, file, present, file.without_change, file.with_change)
                           : carried_over(session, file, present, file.with_change, file.without_change);
    if (!wanted || (root != nullptr && !entry_exists(root->path))) {
      throw Error(ErrorKind::refused,
                  fmt::format("{} has changed since, or is too large to be held, so nothing was changed",
                              session.scope().label(file.path)),
                  fmt::format("Edit it by hand, and dismiss this with `banyan inbox {} {}`.",
                              accepted ? "reject" : "approve", change.id));
    }
    steps.emplace_back(std::move(present), std::move(*wanted));
  }
  std::optional<Turn> turn;
  try {
    turn.emplace(session,
                 TurnStart{TurnKind::restore, fmt::format("inbox {} {}", accepted ? "approve" : "reject", change.id)});
  } catch (const CheckpointFailure&) {
    // What is taken out of a file must be kept somewhere.
    if (!accepted) throw;
  }
  std::vector<fs::path> staged;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const AsideFile& file = change.files[i];
    const auto& [present, wanted] = steps[i];
    if (present != wanted && !AsideStore(session.host().database).write(file.path, present, wanted)) {
      throw Error(ErrorKind::refused, session.scope().label(file.path) + " has just been changed", "Try again.");
    }
    if (!wanted.exists()) remove_emptied_folders(file.path);
    if (file.was_staged) staged.push_back(file.path);
  }
  stage_controls(session, staged);
}

}  // namespace

void answer_aside_change(SessionHost& host, const Caller& caller, AsideChange change, bool accepted) {
  if (!change.session.direction_id.empty() && !Directions(host.database).with_id(change.session.direction_id)) {
    move_to_mainline(change);
  }
  const SessionScope session(host, change.session, caller);
  if (accepted != change.in_place) write_answer(session, change, accepted);
  AsideStore store(host.database);
  std::vector<std::string> labels;
  for (const AsideFile& file : change.files) {
    if (accepted) store.set_unread(file.with_change.bytes, false);
    labels.push_back(session.scope().label(file.path));
  }
  store.remove(change.id);
  if (change.in_place && accepted) return;
  host.turns.add_note(
      session.id(), fmt::format("The user {} the change to {}.", accepted ? "applied" : "dropped", name_some(labels)));
}

}  // namespace banyan
