#include "agent/builtin_profiles.h"

#include <fmt/format.h>

#include <algorithm>

#include "agent/codex_relay.h"
#include "agent/state_layouts.h"
#include "base/json.h"
#include "base/text.h"

namespace banyan {
namespace {

/// What the agent's own file tools must be allowed besides its working directory.
std::vector<fs::path> other_directories(const Scope& scope) {
  std::vector<fs::path> directories;
  for (const Root& root : scope.roots) {
    if (root.path != scope.active().path) directories.push_back(root.path);
  }
  if (scope.boundary.has_relative_path()) directories.push_back(scope.boundary);
  return directories;
}

void include_directories(AgentLaunch& launch, const Scope& scope) {
  launch.reaches_all_roots = true;
  for (const fs::path& directory : other_directories(scope)) {
    if (directory.native().find(',') == std::string::npos) {
      launch.command.argv.push_back("--include-directories=" + directory.string());
    } else {
      launch.warnings.push_back(
          fmt::format("this agent splits paths at commas, so it reaches {} only through Banyan's tools and its shell",
                      directory.string()));
    }
  }
}

// Agents that can ask are always told to, and Banyan answers by the policy: their own laxer modes differ from it.

void adapt_claude(AgentLaunch& launch, const SandboxPolicy& /*policy*/, Approval /*approval*/) {
  launch.mode = "default";
  // This tells when it wakes up between two prompts, and when it has finished.
  launch.session_meta =
      R"({"claudeCode":{"emitRawSDKMessages":[{"type":"system","subtype":"session_state_changed"}]}})";
}

void adapt_codex(AgentLaunch& launch, const SandboxPolicy& policy, Approval approval) {
  // Its own sandbox does not start reliably inside another.
  if (policy.enabled || approval == Approval::all) {
    launch.mode = "agent-full-access";
  } else {
    launch.mode = approval == Approval::ask ? "read-only" : "workspace-write";
  }
  launch.command.env["INITIAL_AGENT_MODE"] = launch.mode;
  relay_codex(launch, policy, approval, codex_state(policy.caller, {}).directories.front().path);
}

void adapt_gemini(AgentLaunch& launch, const SandboxPolicy& policy, Approval /*approval*/) {
  launch.mode = "default";
  include_directories(launch, policy.scope);
  // In a folder that it does not trust, Gemini drops Banyan's tools without a word.
  launch.command.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true";
  // Its own sandbox is a container, which cannot start in Banyan's.
  if (policy.enabled) launch.command.env["GEMINI_SANDBOX"] = "false";
}

void adapt_qwen(AgentLaunch& launch, const SandboxPolicy& policy, Approval /*approval*/) {
  launch.mode = "default";
  include_directories(launch, policy.scope);
  // Else a first prompt may reach the model before Banyan's tools do.
  launch.command.env["QWEN_CODE_LEGACY_MCP_BLOCKING"] = "1";
  if (policy.enabled) launch.command.env["QWEN_SANDBOX"] = "false";
}

void adapt_opencode(AgentLaunch& launch, const SandboxPolicy& policy, Approval /*approval*/) {
  json::object permissions = settings_in_variable(launch.command.env, "OPENCODE_PERMISSION");
  json::object directories;
  for (const fs::path& directory : other_directories(policy.scope)) directories[(directory / "*").string()] = "allow";
  if (!directories.empty()) permissions.emplace("external_directory", directories);
  launch.command.env["OPENCODE_PERMISSION"] = json::serialize(permissions);
  launch.reaches_all_roots = true;
}

}  // namespace

std::vector<std::string> model_provider_keys() {
  std::vector<std::string> keys{"ANTHROPIC_*", "OPENAI_*", "OPENCODE_*", "AWS_BEARER_TOKEN_BEDROCK"};
  constexpr std::string_view providers =
      "AI_GATEWAY AZURE AZURE_OPENAI CEREBRAS COHERE DASHSCOPE DEEPINFRA DEEPSEEK FIREWORKS GEMINI GOOGLE "
      "GOOGLE_GENERATIVE_AI GROQ KIMI MINIMAX MISTRAL MOONSHOT NVIDIA OLLAMA OPENROUTER PERPLEXITY TOGETHER XAI ZHIPU";
  for (const auto provider : split(providers, ' ')) keys.push_back(fmt::format("{}_API_KEY", provider));
  return keys;
}

const std::vector<BuiltinProfile>& builtin_profiles() {
  static const std::vector<BuiltinProfile> profiles{
      {.name = "claude",
       .package = "@agentclientprotocol/claude-agent-acp",
       .version = "0.101.0",
       .program = "claude-agent-acp",
       .login_arguments = {"--cli", "auth", "login"},
       .terminal_arguments = {"--cli"},
       .keys = {"ANTHROPIC_*", "CLAUDE_*"},
       .state = claude_state,
       .adapt = adapt_claude,
       .make_ask = make_claude_ask},
      {.name = "codex",
       .package = "@agentclientprotocol/codex-acp",
       .version = "2.13.0",
       .program = "codex-acp",
       .login_arguments = {"cli", "login"},
       .terminal_arguments = {"cli"},
       .keys = {"OPENAI_*", "CODEX_*"},
       .state = codex_state,
       .adapt = adapt_codex,
       .make_ask = make_codex_ask},
      // Gemini and Qwen have no login command: their terminal UI asks when it starts.
      {.name = "gemini",
       .package = "@google/gemini-cli",
       .version = "0.72.0",
       .program = "gemini",
       .acp_arguments = {"--acp"},
       .keys = {"GEMINI_*", "GOOGLE_API_KEY", "GOOGLE_CLOUD_ACCESS_TOKEN"},
       .state = gemini_state,
       .adapt = adapt_gemini,
       .make_ask = make_gemini_ask},
      {.name = "qwen",
       .package = "@qwen-code/qwen-code",
       .version = "0.24.4",
       .program = "qwen",
       .acp_arguments = {"--acp"},
       .keys = {"QWEN_*", "OPENAI_*", "DASHSCOPE_*", "BAILIAN_*"},
       .state = qwen_state,
       .adapt = adapt_qwen,
       .make_ask = make_qwen_ask},
      {.name = "opencode",
       .package = "opencode-ai",
       .version = "1.19.5",
       .program = "opencode",
       .acp_arguments = {"acp"},
       .login_arguments = {"auth", "login"},
       .keys = model_provider_keys(),
       .state = opencode_state,
       .adapt = adapt_opencode,
       .make_ask = make_opencode_ask},
  };
  return profiles;
}

const BuiltinProfile* find_builtin_profile(std::string_view name) {
  const auto found = std::ranges::find(builtin_profiles(), name, &BuiltinProfile::name);
  return found != builtin_profiles().end() ? &*found : nullptr;
}

}  // namespace banyan
