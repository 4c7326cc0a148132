#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/enums.h"
#include "os/files.h"

// What crosses the Agent Client Protocol, as plain values. Kinds and statuses keep the protocol's own words.
namespace banyan {

struct AgentCapabilities {
  bool load = false;
  bool images = false;
  bool resume = false;
  bool fork = false;
  bool additional_directories = false;
};

struct McpServerCommand {
  std::string name;
  std::string command;
  std::vector<std::string> args;
  std::map<std::string, std::string> env;

  bool operator==(const McpServerCommand&) const = default;
};

/// Where an agent's session works, and how it reaches Banyan's tools.
struct AgentSessionSetup {
  fs::path cwd;
  std::vector<std::string> additional_directories;
  fs::path banyan_executable;
  fs::path tool_socket;
  std::vector<McpServerCommand> servers;  // beside Banyan's own
};

/// One part of a prompt.
struct ContentBlock {
  std::string text;        // of an image: its base64
  std::string image_type;  // empty for text
};

struct FileDiff {
  std::string path;
  std::string old_text;
  std::string new_text;
  bool too_large = false;  // then both texts are empty

  bool operator==(const FileDiff&) const = default;
};

struct ToolLocation {
  std::string path;
  std::int64_t line = 0;  // 0 if the agent names none

  bool operator==(const ToolLocation&) const = default;
};

/// All that is known of a tool call so far.
struct ToolCall {
  std::string id;
  std::string title;
  std::string kind = "other";
  std::string status = "pending";
  std::string input;  // the command of a call that runs one, else its arguments as JSON
  std::string output;
  std::vector<FileDiff> diffs;
  std::string name;  // of the tool, where the agent gives it beside the title
  std::vector<ToolLocation> locations;

  bool finished() const { return status == "completed" || status == "failed"; }
  bool operator==(const ToolCall&) const = default;
};

struct PlanEntry {
  std::string text;
  std::string status;
};

struct PermissionOption {
  std::string id;
  std::string name;
  std::string kind;  // "allow_once", "allow_always", "reject_once" or "reject_always"

  bool allows() const { return kind.starts_with("allow"); }
};

struct PermissionReply {
  std::string option;  // empty if none was chosen
  std::string reason;  // for a rejection, in the user's words
};

BOOST_DEFINE_ENUM_CLASS(FieldType, text, number, integer, boolean, choice, choices);

struct FieldOption {
  std::string id;
  std::string name;
  std::string description;
};

/// One field of a form that an agent asks the user to fill in. All values are kept as text.
struct QuestionField {
  std::string id;
  std::string title;
  std::string description;
  FieldType type = FieldType::text;
  bool required = false;
  std::vector<FieldOption> options;
  std::vector<std::string> defaults;
};

/// By the id of their field.
using FormValues = std::map<std::string, std::vector<std::string>>;

struct QuestionReply {
  enum class Action { accept, decline, cancel };
  Action action = Action::cancel;
  FormValues values;
};

/// A mode, a model or a slash command.
struct Choice {
  std::string id;
  std::string description;
  std::string name;
};

BOOST_DEFINE_ENUM_CLASS(SelectorKind, mode, model);

inline constexpr std::array selector_kinds{SelectorKind::mode, SelectorKind::model};

struct Selector {
  std::string current;
  std::vector<Choice> choices;
  std::string config_id;  // set if the agent offers it as a configuration option
};

/// A configuration option. The mode and the model are among them, in whichever form the agent offers those.
struct AgentOption : Selector {
  std::string id;
  std::string name;
  std::string description;
  std::string category;
};

/// What an agent's process has reported so far.
struct AgentUsage {
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  std::int64_t cached_tokens = 0;
  std::optional<double> cost;  // of the agent's whole session
  std::string currency;
  std::int64_t context_used = 0;
  std::int64_t context_size = 0;
};

/// What the user can steer in an agent's session.
struct AgentControls {
  Selector mode;
  Selector model;
  std::vector<Choice> commands;
  std::vector<AgentOption> options;

  Selector& selector(SelectorKind kind) { return kind == SelectorKind::mode ? mode : model; }
  /// By its id, or as "mode", "model" or "effort". Null if there is none.
  const AgentOption* option(std::string_view name) const;
  /// The one of its names that means the same for every agent, if it has such a name.
  std::string common_name(const AgentOption& offered) const;
};

}  // namespace banyan
