#include "chat/permissions.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/ids.h"
#include "base/mapped.h"
#include "base/text.h"
#include "chat/file_calls.h"
#include "chat/form.h"

namespace banyan {
namespace {

/// An agent that is made to ask against its own settings cannot remember an answer, so Banyan offers to.
constexpr const char* remember_option = "same-command";

/// The first of a kind, since later ones may also switch the agent's mode. Empty if there is none.
std::string first_option(const std::vector<PermissionOption>& options, std::string_view kind) {
  const auto found = std::ranges::find(options, kind, &PermissionOption::kind);
  return found != options.end() ? found->id : "";
}

std::string options_hint(const std::vector<PermissionOption>& options) {
  const auto lines = mapped(options, [](const auto& each) { return fmt::format("{} ({})", each.id, each.name); });
  return lines.empty() ? "It has none." : printable(fmt::format("Give --option with one of: {}.", join(lines, "; ")));
}

/// A general answer never picks an option that says more than it does.
std::string option_meant(const Event& request, const Answer& answer) {
  const auto& options = request.options;
  if (!answer.option.empty()) return named_option(options, answer.option).id;
  if (answer.decision == Decision::reject) return first_option(options, "reject_once");
  const auto lasting = std::ranges::count(options, "allow_always", &PermissionOption::kind);
  if (answer.decision == Decision::allow_always && lasting > 0) {
    if (lasting == 1 && request.tool.kind != "switch_mode") return first_option(options, "allow_always");
    throw Error(ErrorKind::usage, "the request has no option that plainly means \"always\"", options_hint(options));
  }
  if (std::string once = first_option(options, "allow_once"); !once.empty()) return once;
  throw Error(ErrorKind::usage, "the request cannot be allowed just once", options_hint(options));
}

/// Empty if the policy does not grant the call.
std::string granted_option(const ToolCall& call, const std::vector<PermissionOption>& options,
                           const PermissionPolicy& policy) {
  std::string once = first_option(options, "allow_once");
  if (policy.approval == Approval::all) return once.empty() ? first_option(options, "allow_always") : once;
  return policy.approval == Approval::edits && only_touches_files(call, policy.file_tools) ? once : "";
}

std::vector<PermissionOption> offered_options(const ToolCall& call, std::vector<PermissionOption> options) {
  const auto once = std::ranges::find(options, "allow_once", &PermissionOption::kind);
  if (call.kind == "execute" && !call.input.empty() && once != options.end() &&
      first_option(options, "allow_always").empty()) {
    options.insert(once + 1, {remember_option, "Yes, and don't ask again for this very command", "allow_always"});
  }
  return options;
}

}  // namespace

const PermissionOption& named_option(const std::vector<PermissionOption>& options, const std::string& id) {
  const auto found = std::ranges::find(options, id, &PermissionOption::id);
  if (found != options.end()) return *found;
  throw Error(ErrorKind::usage, "the request has no option " + printable(utf8_prefix(id, 200)), options_hint(options));
}

void Permissions::set_policy(PermissionPolicy policy) {
  const std::lock_guard lock(mutex_);
  policy_ = std::move(policy);
  unasked_ = {};
}

PermissionPolicy Permissions::policy() const {
  const std::lock_guard lock(mutex_);
  return policy_;
}

Unasked Permissions::unasked() const {
  const std::lock_guard lock(mutex_);
  return unasked_;
}

bool Permissions::is_remembered(const ToolCall& call) const {
  const std::lock_guard lock(mutex_);
  return call.kind == "execute" && remembered_commands_.contains(call.input);
}

PermissionReply Permissions::decide(const ToolCall& call, const std::vector<PermissionOption>& options,
                                    const std::stop_token& withdrawn) {
  if (withdrawn.stop_requested()) return {};
  const PermissionPolicy rules = policy();
  Event record{.type = EventType::permission_answer, .outcome = EventOutcome::allowed};
  record.tool = {call.id, call.title, call.kind, call.status};
  PermissionReply reply{is_remembered(call) ? first_option(options, "allow_once")
                                            : granted_option(call, options, rules)};
  if (reply.option.empty() && rules.attended) {
    record.request = new_id('r');
    Event request{.type = EventType::permission_request, .request = record.request, .time = now()};
    request.tool = call;
    request.options = offered_options(call, options);
    const auto given = wait_for_answer(request, withdrawn);
    record.outcome = given ? EventOutcome::rejected : EventOutcome::cancelled;
    if (given) reply = {given->option, given->reason};
    record.reason = reply.reason;
    if (!reply.option.empty()) {
      const PermissionOption& chosen = named_option(request.options, reply.option);
      record.option = chosen.name;
      if (chosen.allows()) record.outcome = EventOutcome::allowed;
    }
    if (request.options.size() > options.size() && reply.option == remember_option) {
      reply.option = first_option(options, "allow_once");
      const std::lock_guard lock(mutex_);
      remembered_commands_.insert(call.input);
    }
  } else if (reply.option.empty()) {
    reply.option = first_option(options, "reject_once");
    record.outcome = EventOutcome::rejected;
    record.text = fmt::format("Rejected, as there is nobody to ask: {}", call.title);
    const std::lock_guard lock(mutex_);
    ++unasked_.count;
    if (granted_option(call, options, {Approval::edits, false, rules.file_tools}).empty()) unasked_.approval = "all";
  }
  transcript_.append(std::move(record));
  return reply;
}

QuestionReply Permissions::ask(const std::string& call_id, const std::string& text,
                               const std::vector<QuestionField>& fields, const std::stop_token& withdrawn) {
  if (withdrawn.stop_requested()) return {};
  if (!policy().attended) {
    transcript_.append({.type = EventType::notice, .text = "Declined, as there is nobody to ask: " + text});
    return {QuestionReply::Action::decline};
  }
  Event question{.type = EventType::question, .text = text, .request = new_id('q'), .time = now()};
  question.call = call_id;
  question.fields = fields;
  const auto given = wait_for_answer(question, withdrawn);
  Event record{.type = EventType::question_answer, .outcome = EventOutcome::cancelled, .request = question.request};
  QuestionReply reply;
  if (given && given->decision == Decision::reject) {
    reply.action = QuestionReply::Action::decline;
    record.outcome = EventOutcome::rejected;
  } else if (given) {
    reply.action = QuestionReply::Action::accept;
    reply.values = filled_form(fields, given->values);
    record.outcome = EventOutcome::allowed;
    record.text = form_text(fields, reply.values);
  }
  transcript_.append(std::move(record));
  return reply;
}

std::optional<Answer> Permissions::wait_for_answer(const Event& request, const std::stop_token& withdrawn) {
  // Under the lock, so that whoever reads the event finds the request waiting.
  std::unique_lock lock(mutex_);
  transcript_.append(request);
  const auto entry = waiting_.insert(waiting_.end(), Waiting{request});
  answered_.wait(lock, withdrawn, [&] { return entry->answer.has_value(); });
  auto given = std::move(entry->answer);
  waiting_.erase(entry);
  return given;
}

std::vector<Event> Permissions::waiting() const {
  const std::lock_guard lock(mutex_);
  std::vector<Event> requests;
  for (const auto& entry : waiting_) {
    if (!entry.answer) requests.push_back(entry.request);
  }
  return requests;
}

bool Permissions::answer(const std::string& request, const Answer& answer) {
  const std::lock_guard lock(mutex_);
  for (auto& entry : waiting_) {
    if (entry.request.request != request || entry.answer) continue;
    Answer checked = answer;
    if (entry.request.type != EventType::question) {
      checked.option = option_meant(entry.request, answer);
    } else if (answer.decision != Decision::reject) {
      filled_form(entry.request.fields, answer.values);
    }
    entry.answer = std::move(checked);
    answered_.notify_all();
    return true;
  }
  return false;
}

}  // namespace banyan
