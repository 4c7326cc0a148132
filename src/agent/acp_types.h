#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/enums.h"
#include "os/files.h"

// What crosses the Agent Client Protocol, as plain values. Kinds and statuses keep the protocol's own words.
namespace banyan {

struct AgentCapabilities {
  bool load = false;
  bool resume = false;
  bool fork = false;
  bool additional_directories = false;
};

/// Where an agent's session works, and how it reaches Banyan's tools.
struct AgentSessionSetup {
  fs::path cwd;
  std::vector<std::string> additional_directories;
  fs::path banyan_executable;
  fs::path tool_socket;
};

/// One part of a prompt.
struct ContentBlock {
  std::string text;
};

struct FileDiff {
  std::string path;
  std::string old_text;
  std::string new_text;
  bool too_large = false;  // then both texts are empty

  bool operator==(const FileDiff&) const = default;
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
};

/// A mode, a model or a slash command.
struct Choice {
  std::string id;
  std::string description;
};

BOOST_DEFINE_ENUM_CLASS(SelectorKind, mode, model);

inline constexpr std::array selector_kinds{SelectorKind::mode, SelectorKind::model};

struct Selector {
  std::string current;
  std::vector<Choice> choices;
  std::string config_id;  // set if the agent offers it as a configuration option
};

/// What the user can steer in an agent's session.
struct AgentControls {
  Selector mode;
  Selector model;
  std::vector<Choice> commands;

  Selector& selector(SelectorKind kind) { return kind == SelectorKind::mode ? mode : model; }
};

}  // namespace banyan
