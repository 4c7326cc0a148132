#include "api/request.h"

#include <fmt/format.h>

#include "api/change_signal.h"
#include "api/direction/merge_recovery.h"
#include "api/proposal/proposal_steps.h"
#include "api/shared_arguments.h"
#include "api/turn_guard.h"
#include "base/error.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "repository/commit_set.h"
#include "session/scope_builder.h"
#include "session/sessions.h"
#include "turn/guard/guard.h"

namespace banyan {

Request::Request(Services& services, Client& client, Call call, std::shared_ptr<Session> bound, std::stop_token stop)
    : services_(services), client_(client), call_(std::move(call)), bound_(std::move(bound)), stop_(std::move(stop)) {
  if (bound_) {
    // Nothing that a confined process says about itself is trusted.
    call_.caller = bound_->caller();
    call_.options.yes = false;
    call_.interactive = false;
  }
}

Reply Request::dispatch() {
  const Operation& operation = find_operation(call_.operation, call_.tool);
  if (bound_ && operation.door != Door::tool && operation.door != Door::session) {
    throw Error(ErrorKind::refused, "only Banyan's tools can be called from inside a session",
                "Run this command in a terminal outside the sandbox.");
  }
  if (bound_ &&
      (!options().workspace.empty() || !options().direction.empty() || !bound_->id().starts_with(options().session))) {
    throw Error(ErrorKind::refused, fmt::format("this process is bound to session {}", bound_->id()),
                "Leave out --workspace, --direction and --session.");
  }
  call_.arguments = checked_arguments(operation, call_.arguments);
  if (!bound_) recover_merges(*this);
  if (!bound_) recover_archives(*this);
  if (!bound_) {
    for (const auto& notice : recover_commit_sets(services_.sessions, caller())) client_.notice(notice);
    for (const auto& notice : guard_abandoned_turns(services_.sessions.host(), caller())) client_.notice(notice);
  }
  const ScopeExit announce([&] {
    if (operation.effect != Effect::reads) services_.changes.raise();
  });
  const bool can_write = operation.effect == Effect::writes || operation.effect == Effect::executes;
  Reply reply = operation.door == Door::tool && can_write ? call_writing_tool(operation) : operation.handler.run(*this);
  if (!tool_notices_.empty() && !reply.text.empty() && !reply.text.ends_with('\n')) reply.text += '\n';
  reply.text.insert(0, tool_preface_).append(tool_notices_);
  return reply;
}

Reply Request::call_writing_tool(const Operation& tool) try {
  return call_within_turn(*this, tool);
} catch (const Error& failure) {
  if (tool_notices_.empty()) throw;
  // These are given only once, and the undo that one tells of may be why the call failed.
  const std::string hint = fmt::format("{}\n{}", failure.hint(), tool_notices_);
  throw Error(failure.kind(), failure.what(), std::string(trim(hint)));
}

void Request::notice(const std::string& text) {
  if (call_.tool && !options().json) {
    tool_notices_ += fmt::format("note: {}\n", trim(text));
  } else {
    client_.notice(text);
  }
}

void Request::preface(const std::string& text) {
  if (!call_.tool || options().json) return client_.notice(text);
  const std::string note = fmt::format("note: {}\n", trim(text));
  if (tool_preface_.find(note) == std::string::npos) tool_preface_ += note;
}

std::string Request::ask(const std::string& question) {
  return interactive() ? std::string(trim(client_.ask(question, stop_).value_or(""))) : "";
}

void Request::confirm(const std::string& question) {
  if (options().yes) return;
  if (!interactive()) {
    client_.notice(question);
    throw Error(ErrorKind::refused, "this needs your confirmation, and there is no terminal to ask on",
                "Nothing was changed. Run it again with --yes.");
  }
  if (!is_yes(ask(question + " [y/N] "))) throw Error(ErrorKind::cancelled, "nothing was changed");
}

Workspace Request::workspace() {
  Workspaces& workspaces = services_.workspaces;
  if (!options().workspace.empty()) return workspaces.named(options().workspace);
  const auto named = named_session();
  if (const auto here = named ? std::nullopt : Directions(services_.database).holding(caller().cwd)) {
    return workspaces.with_id(here->workspace_id).value();
  }
  auto found = named ? workspaces.with_id(named->record().workspace_id) : workspaces.holding(caller().cwd);
  if (found) return std::move(*found);
  const std::string beneath = named ? "" : workspaces.hint_at_those_beneath(caller().cwd);
  throw Error(ErrorKind::not_found,
              fmt::format("{} is in no saved workspace", named ? "session " + named->id() : caller().cwd.string()),
              !beneath.empty() ? beneath : "Name one with `-w NAME`; `banyan workspace list` shows them.");
}

std::shared_ptr<Session> Request::named_session() {
  if (bound_ || options().session.empty()) return bound_;
  return services_.sessions.open(options().session, caller());
}

std::shared_ptr<Session> Request::required_session() {
  if (auto named = named_session()) return named;
  throw Error(ErrorKind::usage, "name the session with -s", "`banyan session list` shows the ids.");
}

std::shared_ptr<Session> Request::session(SessionKind kind_if_new) {
  if (session_) return session_;
  auto named = named_session();
  const auto given = arguments<ScopeArguments>();
  if (!named) {
    ScopeBuilder builder(services_.database, caller(), notifier());
    if (!find_operation(call_.operation, call_.tool).needs_primary) builder.allow_missing_primary();
    builder.select(options().workspace, options().direction);
    for (const auto& directory : given.add_dir) builder.add_directory(caller().absolute(directory));
    return session_ = services_.sessions.draft(builder.finish(kind_if_new, !given.no_sandbox), caller());
  }

  const SessionRecord& record = named->record();
  const auto asked_for = services_.workspaces.find(options().workspace);
  const bool other_workspace = !options().workspace.empty() && (!asked_for || asked_for->id != record.workspace_id);
  const bool other_direction = !options().direction.empty() && options().direction != direction_name_of(record);
  if (other_workspace || other_direction || !given.add_dir.empty() || (given.no_sandbox && record.sandboxed)) {
    throw Error(
        ErrorKind::refused, fmt::format("the scope of session {} is frozen", record.id),
        fmt::format("Give -w, -d, --add-dir or --no-sandbox to `banyan session fork -s {}` instead.", record.id));
  }
  named->require_fresh();
  if (!bound_) named->set_caller(caller());
  return session_ = std::move(named);
}

const Scope& Request::scope() { return session()->scope(); }

const Boundary& Request::boundary() {
  if (boundary_) return *boundary_;
  const auto hidden = call_.tool || bound_ ? session()->for_agent().boundary().hidden() : nullptr;
  return *(boundary_ = std::make_shared<const Boundary>(scope(), services_.directories, caller(), hidden));
}

std::shared_ptr<Session> Request::saved_session(SessionKind kind_if_new) {
  auto current = session(kind_if_new);
  services_.sessions.save(current);
  return current;
}

}  // namespace banyan
