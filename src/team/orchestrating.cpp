#include "team/orchestrating.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "chat/chat.h"
#include "session/drift.h"
#include "store/database.h"
#include "team/team.h"

namespace banyan {
namespace {

void require_between_turns(Session& orchestrator, std::string_view name) {
  if (!orchestrator.part<Chat>()->turn_running()) return;
  throw Error(
      ErrorKind::refused, fmt::format("the orchestrator of {} cannot be forked in the middle of a turn", name),
      fmt::format("Follow it with `banyan direction chat {0}`, or end it with `banyan direction stop {0}`.", name));
}

SessionRecord plan_orchestrator_fork(const OrchestratorOpening& opening, const SessionRecord& record) {
  const ScopeChoice same_place{.add_dir = opening.choice.add_dir, .no_sandbox = opening.choice.no_sandbox};
  return plan_fork(opening.sessions.host().database, record, same_place, opening.caller, opening.notify);
}

/// How a fork would differ. Some differences are the direction's own, such as a project that it left read-only.
std::vector<std::string> changes_that_a_fork_takes(const OrchestratorOpening& opening, const SessionRecord& record) {
  Workspaces workspaces(opening.sessions.host().database);
  auto changes = workspace_differences(record, workspaces, opening.caller);
  if (changes.empty()) return changes;
  const Scope forked = plan_orchestrator_fork(opening, record).scope;
  const bool same_roots = std::ranges::equal(record.scope.roots, forked.roots, [](const Root& a, const Root& b) {
    return a.name == b.name && a.path == b.path && a.writable == b.writable;
  });
  if (same_roots && forked.primary_index == record.scope.primary_index) changes.clear();
  return changes;
}

bool user_takes_fork(const OrchestratorOpening& opening, Session& orchestrator,
                     const std::function<bool(const std::string&)>& agrees) {
  const std::string& name = opening.choice.direction;
  const SessionRecord& record = orchestrator.record();
  const std::string how = fmt::format("`banyan direction chat {} --fork`", name);
  if (!opening.choice.add_dir.empty() || (opening.choice.no_sandbox && record.sandboxed)) {
    throw Error(ErrorKind::refused, fmt::format("the scope of {}'s orchestrator is frozen", name),
                "Add --fork to go on in a fork with that scope.");
  }
  const auto stale = staleness(record, orchestrator.host().database);
  const auto changes = stale ? std::vector<std::string>{stale->what()} : changes_that_a_fork_takes(opening, record);
  if (changes.empty()) return false;
  opening.notify(fmt::format("The workspace has changed since the orchestrator began:\n  {}", join(changes, "\n  ")));
  const std::string question = "Go on in a fork, which keeps the conversation, the ledgers and the members? [y/N] ";
  if (!orchestrator.part<Chat>()->turn_running() && agrees(question)) return true;
  if (stale) {
    throw Error(ErrorKind::refused, "the orchestrator cannot go on in its old scope",
                fmt::format("Undo that change, or run {}.", how));
  }
  opening.notify(fmt::format("It keeps its old scope. {} moves it to today's.", how));
  return false;
}

}  // namespace

std::shared_ptr<Session> OrchestratorOpening::draft() const {
  ScopeBuilder builder(sessions.host().database, caller, notify);
  builder.select(choice.workspace, choice.direction);
  for (const auto& directory : choice.add_dir) builder.add_directory(caller.absolute(directory));
  return sessions.draft(builder.finish(SessionKind::chat, !choice.no_sandbox), caller);
}

std::shared_ptr<Session> OrchestratorOpening::reopen(const Orchestrator& known, bool fork,
                                                     const std::function<bool(const std::string&)>& agrees) const {
  auto session = sessions.open(known.session, caller);
  if (fork || user_takes_fork(*this, *session, agrees)) {
    require_between_turns(*session, choice.direction);
    return sessions.draft(plan_orchestrator_fork(*this, session->record()), caller);
  }
  session->set_caller(caller);
  return session;
}

void Teams::appoint(const std::shared_ptr<Session>& session, Approval approval) {
  const SessionRecord& record = session->record();
  const TeamKey team = team_of(record);
  std::unique_lock one_at_a_time(appointing_);
  const auto known = store_.orchestrator(team);
  std::shared_ptr<Session> original;
  if (known && known->session != record.id) {
    if (known->session != record.forked_from) {
      throw Error(ErrorKind::refused, "another client has just started this orchestrator", "Try again to join it.");
    }
    original = sessions_.open(known->session, session->caller());
    require_between_turns(*original, direction_name_of(record));
    save_fork(sessions_, *original, session);
  }
  sessions_.save(session);
  std::unique_lock lock(mutex_);
  database_.transaction([&] {
    Orchestrator orchestrator = store_.orchestrator(team).value_or(Orchestrator{team});
    store_.hand_over(orchestrator.session, record.id);
    orchestrator.session = record.id;
    orchestrator.approval = approval;
    store_.save(orchestrator);
  });
  lock.unlock();
  one_at_a_time.unlock();
  if (original) original->stop();
}

}  // namespace banyan
