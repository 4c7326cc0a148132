#include "api/ship/commit_draft.h"

#include <fmt/format.h>

#include "api/progress.h"
#include "api/request.h"
#include "api/session/chat_choices.h"
#include "base/ids.h"
#include "base/markdown.h"
#include "base/text.h"
#include "base/thread.h"
#include "chat/chat.h"
#include "direction/remote_branches.h"
#include "repository/uncommitted_diff.h"
#include "session/sessions.h"

namespace banyan {
namespace {

constexpr std::size_t drafting_diff_bytes = 60'000;
constexpr Timestamp drafting_limit_ms = 300'000;

std::string planned_diff(const SessionScope& session, const PlannedCommit& planned, const std::stop_token& stop) {
  const ScopedRepository& repository = planned.repository;
  if (planned.paths.empty()) {
    std::vector<std::string> arguments = patch_options(repository.label_prefix);
    arguments.insert(arguments.begin(), {"diff", "--cached"});
    return git_text(session.git(repository.directory), arguments, stop);
  }
  const RepositoryStatus status = status_of(session, repository, stop);
  std::string diff;
  for (const std::string& path : planned.paths) {
    if (diff.size() < drafting_diff_bytes) diff += uncommitted_diff(session, repository, status, stop, {}, path);
  }
  return diff;
}

std::string drafting_prompt(const SessionScope& session, const std::vector<PlannedCommit>& plan,
                            const std::stop_token& stop) {
  std::string prompt =
      "Write one git commit message for the changes below, in the style of the recent subjects. Each repository gets "
      "the "
      "same message. Answer with the message alone: a subject of at most 72 characters and, if it helps, a blank line "
      "and "
      "a short body that says why. Change nothing.\n";
  for (const PlannedCommit& each : plan) {
    const std::string diff = valid_utf8(planned_diff(session, each, stop));
    const std::string_view shown = utf8_prefix(diff, drafting_diff_bytes / plan.size());
    const std::string subjects =
        answer_of(session.git(each.repository.directory), {"log", "-8", "--no-merges", "--format=%s"});
    const std::string text = fmt::format("Recent subjects:\n{}\n\n{}{}", valid_utf8(subjects), shown,
                                         shown.size() < diff.size() ? "\n[The rest is left out.]" : "");
    prompt += fmt::format("\n{0}:\n\n{1}\n{2}\n{1}\n", each.repository.name(), fence_for(text), text);
  }
  return prompt;
}

/// Models like to fence what they are asked for.
std::string message_in_answer(std::string_view answer) {
  const std::size_t fence = answer.find("```");
  const std::size_t start = answer.find('\n', fence);
  const std::size_t end = answer.rfind("```");
  const bool is_fenced = fence != std::string_view::npos && start < end && trim(answer).ends_with("```") &&
                         trim(answer).starts_with("```");
  return std::string(trim(is_fenced ? answer.substr(start, end - start) : answer));
}

}  // namespace

std::string draft_commit_message(Request& request, const SessionScope& session,
                                 const std::vector<PlannedCommit>& plan) {
  const auto agent = choose_agent(request, session);
  if (!agent) throw Error(ErrorKind::not_found, "no agent is installed to draft a message", "Give one with -m.");
  const std::string prompt = drafting_prompt(session.for_agent(), plan, request.stop());
  SessionRecord record = session.record();
  record.id = new_id('s');
  record.kind = SessionKind::mediator;
  record.narrowed = true;
  for (Root& root : record.scope.roots) root.writable = false;
  Sessions& sessions = request.services().sessions;
  const auto drafter = sessions.draft(std::move(record), request.caller());
  sessions.save(drafter);
  const ScopeExit forget([&] { run_and_log_failure([&] { sessions.remove(*drafter); }); });

  show_progress(request, agent->name + " is drafting the message");
  const auto chat = drafter->part<Chat>();
  chat->use_agent(agent->name);
  chat->begin_turn(prompt, permission_policy(Approval::ask, false));
  const Transcript& transcript = chat->transcript();
  const Timestamp deadline = now() + drafting_limit_ms;
  for (std::int64_t seen = transcript.last_seq(); chat->turn_running(); seen = transcript.last_seq()) {
    throw_if_stopped(request.stop());
    if (now() > deadline)
      throw Error(ErrorKind::failed, agent->name + " had no message after five minutes", "Give one with -m.");
    transcript.wait_after(seen, std::chrono::milliseconds(50), request.stop());
  }
  const FoldedTurn turn = transcript.turn_after(0);
  const Event end = turn.end.value_or(Event());
  std::string message = message_in_answer(turn.answer);
  if (end.outcome == EventOutcome::completed && !message.empty()) return message;
  throw Error(ErrorKind::failed,
              fmt::format("{} drafted no message{}{}", agent->name, end.text.empty() ? "" : ": ", end.text),
              "Give one with -m.");
}

}  // namespace banyan
