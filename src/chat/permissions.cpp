#include "chat/permissions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/ids.h"

namespace banyan {
namespace {

/// ACP has no kind for MCP tools, and each agent spells their names in its own way. The model chooses the title of a
/// shell command, so only a call of the kind "other" can count.
bool calls_banyan_tool(const ToolCall& call, const std::string& tool) {
  const std::array spellings{"mcp__banyan__" + tool, "banyan_" + tool, tool + " (banyan MCP Server)"};
  return call.kind == "other" && std::ranges::any_of(spellings, [&](const std::string& spelling) {
           return call.name == spelling || call.title == spelling;
         });
}

bool only_touches_files(const ToolCall& call, const PermissionPolicy& policy) {
  constexpr auto file_kinds = std::to_array<std::string_view>({"read", "search", "edit", "move", "delete"});
  return std::ranges::find(file_kinds, call.kind) != file_kinds.end() ||
         std::ranges::any_of(policy.file_tools, [&](const std::string& tool) { return calls_banyan_tool(call, tool); });
}

/// The first option of a kind, since later ones may also switch the agent's mode.
const PermissionOption* option_for(Decision decision, const std::vector<PermissionOption>& options) {
  constexpr std::array<std::array<std::string_view, 2>, 4> kinds_by_decision{{{"allow_once", "allow_always"},
                                                                              {"allow_always", "allow_once"},
                                                                              {"reject_once", "reject_always"},
                                                                              {"allow_once", "allow_always"}}};
  for (const std::string_view kind : kinds_by_decision.at(static_cast<std::size_t>(decision))) {
    const auto found = std::ranges::find(options, kind, &PermissionOption::kind);
    if (found != options.end()) return &*found;
  }
  return nullptr;
}

}  // namespace

void Permissions::set_policy(PermissionPolicy policy) {
  const std::lock_guard lock(mutex_);
  policy_ = std::move(policy);
  unasked_ = {};
}

Unasked Permissions::unasked() const {
  const std::lock_guard lock(mutex_);
  return unasked_;
}

std::optional<std::string> Permissions::decide(const ToolCall& call, const std::vector<PermissionOption>& options,
                                               const std::stop_token& withdrawn) {
  if (withdrawn.stop_requested()) return std::nullopt;
  std::unique_lock lock(mutex_);
  const PermissionPolicy policy = policy_;
  lock.unlock();

  Event answer{.type = EventType::permission_answer, .tool = {call.id, call.title, call.kind, call.status}};
  std::optional<Decision> decision;
  if (policy.approval == Approval::all || (policy.approval == Approval::edits && only_touches_files(call, policy))) {
    decision = Decision::allow;
  } else if (policy.attended) {
    answer.request = new_id('r');
    decision = wait_for_answer({.type = EventType::permission_request,
                                .request = answer.request,
                                .tool = call,
                                .options = options,
                                .time = now()},
                               withdrawn);
  } else {
    decision = Decision::reject;
    answer.text = fmt::format("Rejected, as there is nobody to ask: {}", call.title);
    lock.lock();
    ++unasked_.count;
    if (!only_touches_files(call, policy)) unasked_.approval = "all";
    lock.unlock();
  }

  const PermissionOption* chosen = decision ? option_for(*decision, options) : nullptr;
  answer.outcome = EventOutcome::cancelled;
  if (decision == Decision::reject) {
    answer.outcome = EventOutcome::rejected;
  } else if (chosen != nullptr) {
    answer.outcome = EventOutcome::allowed;
  }
  transcript_.append(std::move(answer));
  return chosen != nullptr ? std::optional(chosen->id) : std::nullopt;
}

std::optional<Decision> Permissions::wait_for_answer(const Event& request, const std::stop_token& withdrawn) {
  // Under the lock, so that whoever reads the event finds the request waiting.
  std::unique_lock lock(mutex_);
  transcript_.append(request);
  const auto entry = waiting_.insert(waiting_.end(), Waiting{request});
  answered_.wait(lock, withdrawn, [&] { return entry->decision.has_value(); });
  const auto decision = entry->decision;
  waiting_.erase(entry);
  return decision;
}

std::vector<Event> Permissions::waiting() const {
  const std::lock_guard lock(mutex_);
  std::vector<Event> requests;
  for (const auto& entry : waiting_) {
    if (!entry.decision) requests.push_back(entry.request);
  }
  return requests;
}

bool Permissions::answer(const std::string& request, Decision decision) {
  const std::lock_guard lock(mutex_);
  for (auto& entry : waiting_) {
    if (entry.request.request != request || entry.decision) continue;
    entry.decision = decision;
    answered_.notify_all();
    return true;
  }
  return false;
}

}  // namespace banyan
