#pragma once

#include "agent/launch.h"
#include "base/json.h"

// Making an agent ask although its own settings allow a call.
//
// Each function adds rules that outrank those settings, and only where they could let something pass. Rules for every
// tool lost: they also cost the commands that an agent knows to only read, and its "don't ask again".
namespace banyan {

/// `home` is the directory of the user's settings for that agent. The launch has its grants already.
struct AskingOrder {
  const SandboxPolicy& policy;
  Approval approval;  // never `all`
  fs::path home;
};

void make_claude_ask(AgentLaunch& launch, const AskingOrder& order);
void make_codex_ask(AgentLaunch& launch, const AskingOrder& order);
void make_gemini_ask(AgentLaunch& launch, const AskingOrder& order);
void make_qwen_ask(AgentLaunch& launch, const AskingOrder& order);
void make_opencode_ask(AgentLaunch& launch, const AskingOrder& order);

/// Throws if the variable holds anything but a JSON object. Empty if it is unset.
json::object settings_in_variable(const Environment& env, const std::string& name);

}  // namespace banyan
