#include "agent/hosts.h"

#include <algorithm>
#include <array>

#include "agent/mcp_servers.h"
#include "agent/state.h"
#include "base/text.h"
#include "git/config.h"
#include "sandbox/plan.h"

namespace banyan {
namespace {

/// Each list has spaces between its hosts.
struct UsualHosts {
  std::string_view agent;
  std::string_view needed;
  std::string_view needless;
  std::string_view needless_at_start;
  std::string_view command_variable;
};

constexpr auto usual_hosts = std::to_array<UsualHosts>({
    {"claude", "api.anthropic.com platform.claude.com console.anthropic.com claude.ai mcp-proxy.anthropic.com",
     "statsig.anthropic.com *.statsig.com *.sentry.io *.datadoghq.com downloads.claude.ai",
     "github.com raw.githubusercontent.com storage.googleapis.com", "CLAUDECODE"},
    {"codex", "api.openai.com chatgpt.com auth.openai.com",
     "ab.chatgpt.com *.sentry.io github.com *.github.com *.githubusercontent.com", "", "CODEX_THREAD_ID"},
    {"gemini", "generativelanguage.googleapis.com cloudcode-pa.googleapis.com oauth2.googleapis.com www.googleapis.com",
     "play.googleapis.com", "github.com api.github.com", "GEMINI_CLI"},
    {"qwen", "chat.qwen.ai portal.qwen.ai dashscope.aliyuncs.com dashscope-intl.aliyuncs.com", "*.rum.aliyuncs.com",
     "github.com api.github.com", "QWEN_CODE"},
    {"opencode", "opencode.ai models.opencode.ai api.opencode.ai models.dev", "", "github.com api.github.com",
     "OPENCODE"},
});

/// For an agent that takes any model. It is known by its name in OpenCode's files, or by the variable of its key.
struct ModelProvider {
  std::string_view name;
  std::string_view variable;
  std::string_view hosts;
};

constexpr auto model_providers = std::to_array<ModelProvider>({
    {"anthropic", "ANTHROPIC_API_KEY", "api.anthropic.com platform.claude.com console.anthropic.com"},
    {"openai", "OPENAI_API_KEY", "api.openai.com chatgpt.com auth.openai.com"},
    {"google", "GEMINI_API_KEY", "generativelanguage.googleapis.com"},
    {"google", "GOOGLE_GENERATIVE_AI_API_KEY", "generativelanguage.googleapis.com"},
    {"openrouter", "OPENROUTER_API_KEY", "openrouter.ai"},
    {"github-copilot", "", "api.githubcopilot.com"},
    {"deepseek", "DEEPSEEK_API_KEY", "api.deepseek.com"},
    {"mistral", "MISTRAL_API_KEY", "api.mistral.ai"},
    {"groq", "GROQ_API_KEY", "api.groq.com"},
    {"xai", "XAI_API_KEY", "api.x.ai"},
    {"cerebras", "CEREBRAS_API_KEY", "api.cerebras.ai"},
    {"togetherai", "TOGETHER_API_KEY", "api.together.xyz"},
    {"fireworks-ai", "FIREWORKS_API_KEY", "api.fireworks.ai"},
    {"moonshotai", "MOONSHOT_API_KEY", "api.moonshot.ai"},
    {"zai", "ZHIPU_API_KEY", "api.z.ai"},
    {"alibaba", "DASHSCOPE_API_KEY", "dashscope-intl.aliyuncs.com dashscope.aliyuncs.com"},
});

constexpr auto model_variable_prefixes = std::to_array<std::string_view>(
    {"ANTHROPIC_", "CLAUDE_", "OPENAI_", "CODEX_", "GEMINI_", "GOOGLE_GEMINI_", "GOOGLE_VERTEX_", "CODE_ASSIST_",
     "QWEN_", "DASHSCOPE_", "OPENCODE_", "OPENROUTER_", "AZURE_OPENAI_", "OLLAMA_", "AWS_ENDPOINT_URL_BEDROCK"});

std::vector<HostPort> hosts_in_list(std::string_view list, int port) {
  std::vector<HostPort> hosts;
  for (const std::string_view name : split(list, ' ')) {
    if (const auto host = HostPort::parse(name)) hosts.push_back({host->host, port});
  }
  return hosts;
}

class HostFinder {
 public:
  HostFinder(AgentHosts& hosts, const SandboxPolicy& policy)
      : hosts_(hosts), policy_(policy), env_(policy.caller.env), table_({}, untrusted_paths(policy)) {}

  void read_state(const StateLayout& layout) {
    for (const StateDirectory& directory : layout.directories) {
      for (const char* name : {"settings.json", "config.toml", "config.json", "opencode.json", "opencode.jsonc"}) {
        if (is_users(directory.path / name)) add_settings(parse_agent_settings(directory.path / name));
      }
      if (is_users(directory.path / ".env")) add_env_file(read_git_file(directory.path / ".env"));
      if (hosts_.name == "opencode") add_providers(parse_agent_settings(directory.path / "auth.json"));
    }
    // Claude's record holds much else, and the servers of other projects.
    for (const fs::path& file : layout.mcp_servers) {
      if (file.filename() != ".claude.json" || !is_users(file)) continue;
      const json::value record = parse_agent_settings(file);
      add_urls(member(record, "mcpServers"), "");
      add_urls(member(member(member(record, "projects"), policy_.scope.active().path.native()), "mcpServers"), "");
    }
    if (hosts_.name == "claude") add_settings(parse_agent_settings("/etc/claude-code/managed-settings.json"));
    if (hosts_.name != "opencode") return;
    json::error_code malformed;
    add_settings(json::parse(variable(env_, "OPENCODE_CONFIG_CONTENT"), malformed));
    if (const fs::path file = variable(env_, "OPENCODE_CONFIG"); is_users(file))
      add_settings(parse_agent_settings(file));
  }

  void read_variables(bool takes_any_model) {
    for (const auto& [name, value] : env_) {
      const auto starts = [&whole = name](std::string_view prefix) { return whole.starts_with(prefix); };
      if (std::ranges::any_of(model_variable_prefixes, starts)) add_url(value);
      if (lower_case(name).ends_with("_proxy") && variable(policy_.caller.env, name) != value) {
        hosts_.proxies.push_back(value);
      }
    }
    for (const ModelProvider& provider : model_providers) {
      if (takes_any_model && env_.contains(provider.variable)) add_list(provider.hosts);
    }
    if (env_.contains("CLAUDE_CODE_USE_BEDROCK")) {
      const std::string end = '.' + first_set({"AWS_REGION", "AWS_DEFAULT_REGION"}, "us-east-1") + ".amazonaws.com ";
      add_list("bedrock-runtime" + end + "bedrock" + end + "sts" + end);
    }
    if (env_.contains("CLAUDE_CODE_USE_VERTEX") || env_.contains("GOOGLE_GENAI_USE_VERTEXAI")) {
      add_list(first_set({"CLOUD_ML_REGION", "GOOGLE_CLOUD_LOCATION"}, "us-east5") +
               "-aiplatform.googleapis.com aiplatform.googleapis.com oauth2.googleapis.com");
    }
    if (env_.contains("CLAUDE_CODE_USE_FOUNDRY")) {
      add_list(variable(env_, "ANTHROPIC_FOUNDRY_RESOURCE") + ".services.ai.azure.com");
    }
  }

  void add_list(std::string_view list) {
    std::ranges::move(hosts_in_list(list, 443), std::back_inserter(hosts_.needed));
  }

 private:
  bool is_users(const fs::path& file) {
    const auto real = file.is_absolute() && entry_exists(file) ? table_.resolve(file) : std::nullopt;
    return real && table_.is_trusted(*real);
  }

  std::string first_set(std::initializer_list<std::string_view> names, const std::string& otherwise) const {
    const auto* const found = std::ranges::find_if(names, [&](std::string_view name) { return env_.contains(name); });
    return found != names.end() ? variable(env_, *found) : otherwise;
  }

  void add_url(std::string_view text) {
    if (const auto url = Url::parse(trim(text))) hosts_.needed.push_back(url->server);
  }

  /// A server that a command such as `mcp-remote` relays to is among its arguments.
  void add_urls(const json::value& value, std::string_view key) {
    if (const auto* members = value.if_object()) {
      for (const auto& entry : *members) add_urls(entry.value(), lower_case(entry.key()));
    } else if (const auto* items = value.if_array()) {
      for (const json::value& item : *items) add_urls(item, key);
    } else if (value.is_string() && key == "proxy") {
      hosts_.proxies.emplace_back(value.get_string());
    } else if (value.is_string() && (key.ends_with("url") || key == "api" || key == "args" || key == "command")) {
      add_url(value.get_string());
    }
  }

  void add_settings(const json::value& settings) {
    add_urls(settings, "");
    for (const auto& entry : object_at(settings, "env")) {
      if (entry.value().is_string()) env_[entry.key()] = entry.value().get_string();
    }
    if (hosts_.name == "opencode") add_providers(member(settings, "provider"));
  }

  void add_providers(const json::value& by_name) {
    for (const ModelProvider& provider : model_providers) {
      if (!member(by_name, provider.name).is_null()) add_list(provider.hosts);
    }
  }

  void add_env_file(std::string_view text) {
    for (std::string_view line : split(without_bom(text), '\n')) {
      line = trim(line.substr(line.starts_with("export ") ? 7 : 0));
      const std::size_t equals = line.find('=');
      if (equals == std::string_view::npos) continue;
      std::string value(trim(line.substr(equals + 1)));
      std::erase_if(value, [](char letter) { return letter == '"' || letter == '\''; });
      env_.emplace(trim(line.substr(0, equals)), value.substr(0, value.find(' ')));
    }
  }

  AgentHosts& hosts_;
  const SandboxPolicy& policy_;
  Environment env_;
  MountTable table_;
};

}  // namespace

AgentHosts agent_hosts(const std::string& name, const StateLayout* layout, const SandboxPolicy& policy) {
  AgentHosts hosts;
  hosts.name = name;
  HostFinder finder(hosts, policy);
  const auto* const usual = std::ranges::find(usual_hosts, name, &UsualHosts::agent);
  if (usual != usual_hosts.end()) {
    finder.add_list(usual->needed);
    hosts.needless = hosts_in_list(usual->needless, 0);
    hosts.needless_at_start = hosts_in_list(usual->needless_at_start, 0);
    hosts.command_variable = usual->command_variable;
  }
  if (layout != nullptr) finder.read_state(*layout);
  finder.read_variables(layout == nullptr || name == "opencode" || name == "qwen");
  return hosts;
}

}  // namespace banyan
