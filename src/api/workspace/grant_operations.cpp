#include <fmt/format.h>

#include <algorithm>

#include "agent/profile.h"
#include "api/areas.h"
#include "api/typed.h"
#include "base/error.h"
#include "base/shell.h"
#include "base/text.h"
#include "sandbox/credentials.h"
#include "sandbox/plan.h"
#include "settings/edit.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

struct ShownGrant {
  std::string kind;
  std::string value;
  std::optional<std::string> workspace;  // none: for all
  std::optional<std::string> agent;      // that alone gets the variable

  ListSetting list() const {
    const char* plural = kind == "socket" || kind == "variable" ? "s" : "";
    return {agent ? fmt::format("agents.{}.variables", *agent) : fmt::format("sandbox.{}{}", kind, plural),
            workspace.value_or("")};
  }
};
BOOST_DESCRIBE_STRUCT(ShownGrant, (), (kind, value, workspace, agent));

using ShownGrants = std::vector<ShownGrant>;

std::string grants_text(const ShownGrants& grants) {
  if (grants.empty()) return "There are no grants.\n";
  std::vector<std::vector<std::string>> rows;
  rows.reserve(grants.size());
  for (const auto& [kind, value, workspace, agent] : grants) {
    rows.push_back({kind, printable(value),
                    (agent ? fmt::format("for {}, ", *agent) : "") + "in " + workspace.value_or("every session")});
  }
  return table(rows);
}

std::string granted_text(const ShownGrants& grants) { return "Granted:\n" + grants_text(grants); }
std::string removed_grants_text(const ShownGrants& grants) { return "Removed:\n" + grants_text(grants); }

struct GlobalGrantArgument {
  BANYAN_OPTION(bool, global, "For every session, not for one workspace");
};
BOOST_DESCRIBE_STRUCT(GlobalGrantArgument, (), (global));

/// None for `--global`.
std::optional<std::string> workspace_of_grant(Request& request, const GlobalGrantArgument& given) {
  if (given.global && !request.options().workspace.empty())
    throw Error(ErrorKind::usage, "give --global or -w, not both");
  if (given.global) return std::nullopt;
  try {
    return request.workspace().name;
  } catch (const Error& error) {
    if (!request.options().workspace.empty()) throw;
    throw Error(error.kind(), error.what(), "Name one with `-w NAME`, or add --global for every session.");
  }
}

ShownGrants save_grants(Request& request, const ShownGrant& like, const Strings& values) {
  ShownGrants grants;
  for (const std::string& value : values) {
    grants.push_back(like);
    grants.back().value = value;
    add_to_list(request.services().directories, like.list(), value);
  }
  return grants;
}

/// With `~/`, so that settings that are kept with dotfiles hold on another machine.
std::string path_for_settings(const fs::path& path, const Caller& caller) {
  if (path == caller.home()) return "~";
  return is_within(path, caller.home()) ? ("~" / path.lexically_relative(caller.home())).string() : path.string();
}

void check_granted_path(Request& request, std::string_view kind, const fs::path& path) {
  std::error_code missing;
  const fs::path real = fs::canonical(path, missing);
  if (missing && kind != "socket") {
    throw Error(ErrorKind::not_found, fmt::format("cannot grant {}: {}", path.string(), missing.message()),
                "Create it first, or grant the directory that holds it.");
  }
  if (!missing && kind == "socket" && !fs::is_socket(real) && !fs::is_directory(real)) {
    throw Error(ErrorKind::usage, path.string() + " is not a socket",
                "Use `banyan grant read` or `banyan grant write`.");
  }
  for (const fs::path& own : own_directories({.directories = request.services().directories})) {
    if (is_within(real, own)) throw Error(ErrorKind::refused, path.string() + " is one of Banyan's own files");
  }
  if (missing) request.notice(fmt::format("warning: {} does not exist now.", path.string()));
  if (kind != "socket" && is_place_of_credentials(path, request.caller())) {
    request.notice(fmt::format("warning: agents can now read any keys and tokens in {}.", path.string()));
  }
}

struct PathGrantArguments : GlobalGrantArgument {
  BANYAN_POSITIONAL(Strings, path, "A file or directory");
};
BOOST_DESCRIBE_STRUCT(PathGrantArguments, (GlobalGrantArgument), (path));

ShownGrants grant_paths(Request& request, const PathGrantArguments& given, const std::string& kind) {
  const auto workspace = workspace_of_grant(request, given);
  Strings values;
  for (const std::string& typed : given.path) {
    // As from an unset shell variable. It would mean this directory.
    if (typed.empty()) throw Error(ErrorKind::usage, "the path is empty");
    const fs::path path = request.caller().absolute(typed);
    check_granted_path(request, kind, path);
    values.push_back(path_for_settings(path, request.caller()));
  }
  return save_grants(request, {kind, "", workspace}, values);
}

ShownGrants grant_reading(Request& request, const PathGrantArguments& given) {
  return grant_paths(request, given, "read");
}
ShownGrants grant_writing(Request& request, const PathGrantArguments& given) {
  return grant_paths(request, given, "write");
}
ShownGrants grant_sockets(Request& request, const PathGrantArguments& given) {
  return grant_paths(request, given, "socket");
}

struct VariableGrantArguments : GlobalGrantArgument {
  BANYAN_POSITIONAL(Strings, name, "A variable's name, or NAME=VALUE to set one");
  BANYAN_OPTION(std::optional<std::string>, agent, "For this agent alone, not for commands");
};
BOOST_DESCRIBE_STRUCT(VariableGrantArguments, (GlobalGrantArgument), (name, agent));

ShownGrants grant_variables(Request& request, const VariableGrantArguments& given) {
  const auto workspace = workspace_of_grant(request, given);
  if (given.agent)
    agent_profile(*given.agent, request.services().database, request.services().directories, request.caller());
  for (const std::string& grant : given.name) {
    const std::string name = grant.substr(0, grant.find('='));
    const bool is_set = request.caller().env.contains(name);
    // `$NAME` for NAME would put the token itself into the file.
    if (name.empty() || name.find_first_of(" \t\n$") != std::string::npos || (!is_set && holds_credential(name))) {
      throw Error(ErrorKind::usage, "that is not the name of a variable", "Give the name without `$`.");
    }
    if (name != grant && given.agent) throw Error(ErrorKind::usage, "--agent takes names, without values");
    if (name == grant && !is_set) request.notice(fmt::format("warning: {} is not set here.", printable(name)));
  }
  return save_grants(request, {"variable", "", workspace, given.agent}, given.name);
}

struct HideGrantArguments : GlobalGrantArgument {
  BANYAN_POSITIONAL(Strings, pattern, "Files inside the roots, as in .gitignore");
};
BOOST_DESCRIBE_STRUCT(HideGrantArguments, (GlobalGrantArgument), (pattern));

ShownGrants grant_hiding(Request& request, const HideGrantArguments& given) {
  if (std::ranges::any_of(given.pattern, &std::string::empty)) throw Error(ErrorKind::usage, "the pattern is empty");
  return save_grants(request, {"hide", "", workspace_of_grant(request, given)}, given.pattern);
}

ShownGrants grants_in(Request& request, const std::optional<std::string>& workspace) {
  const Services& services = request.services();
  ShownGrants lists;
  for (const char* kind : {"read", "write", "socket", "variable", "hide"}) lists.push_back({kind, "", workspace});
  for (const AgentProfile& agent : agent_profiles(services.database, services.directories, request.caller())) {
    lists.push_back({"variable", "", workspace, agent.name});
  }
  ShownGrants grants;
  for (ShownGrant& grant : lists) {
    for (std::string& value : values_in(services.directories, grant.list())) {
      grant.value = std::move(value);
      grants.push_back(grant);
    }
  }
  return grants;
}

bool is_meant_by(const ShownGrant& grant, const std::string& typed, const Caller& caller) {
  if (grant.kind == "variable" && grant.value.starts_with(typed + '=')) return true;
  const bool is_path = grant.kind != "variable" && grant.kind != "hide" && !typed.empty();
  return grant.value == typed || (is_path && caller.absolute(grant.value) == caller.absolute(typed));
}

struct GrantRemoveArguments : GlobalGrantArgument {
  BANYAN_POSITIONAL(std::string, value, "The path, variable or pattern");
};
BOOST_DESCRIBE_STRUCT(GrantRemoveArguments, (GlobalGrantArgument), (value));

ShownGrants remove_grant(Request& request, const GrantRemoveArguments& given) {
  const auto meant_in = [&](const std::optional<std::string>& workspace) {
    ShownGrants grants = grants_in(request, workspace);
    std::erase_if(grants, [&](const ShownGrant& grant) { return !is_meant_by(grant, given.value, request.caller()); });
    return grants;
  };
  const auto workspace = workspace_of_grant(request, given);
  ShownGrants removed = meant_in(workspace);
  for (const ShownGrant& grant : removed) remove_from_list(request.services().directories, grant.list(), grant.value);
  const std::string still_global =
      workspace && !meant_in(std::nullopt).empty()
          ? fmt::format("It is granted to every session. To remove that, run `banyan grant remove {} --global`.",
                        shell_word(given.value))
          : "";
  if (removed.empty()) {
    throw Error(ErrorKind::not_found,
                fmt::format("{} has no grant of {}", workspace.value_or("--global"), printable(given.value)),
                still_global.empty() ? "`banyan grant list` shows them." : still_global);
  }
  if (!still_global.empty()) request.notice(still_global);
  return removed;
}

ShownGrants list_grants(Request& request, const GlobalGrantArgument& given) {
  ShownGrants grants = grants_in(request, std::nullopt);
  std::optional<std::string> workspace;
  try {
    workspace = workspace_of_grant(request, given);
  } catch (const Error&) {
    if (!request.options().workspace.empty() || !request.options().session.empty()) throw;
  }
  if (workspace) std::ranges::move(grants_in(request, workspace), std::back_inserter(grants));
  return grants;
}

}  // namespace

Operations grant_operations() {
  return {
      {.name = "grant.read",
       .effect = Effect::records,
       .summary = "Show a file or directory in the sandbox, read-only",
       .handler = handler_of<grant_reading, granted_text>},
      {.name = "grant.write",
       .effect = Effect::records,
       .summary = "Let sessions write a file or directory; checkpoints do not cover it",
       .handler = handler_of<grant_writing, granted_text>},
      {.name = "grant.socket",
       .effect = Effect::records,
       .summary = "Let sessions connect to a Unix socket",
       .handler = handler_of<grant_sockets, granted_text>},
      {.name = "grant.variable",
       .effect = Effect::records,
       .summary = "Let a withheld variable into the sandbox, with the path or socket that it names",
       .handler = handler_of<grant_variables, granted_text>},
      {.name = "grant.hide",
       .effect = Effect::records,
       .summary = "Keep files inside the roots from agents",
       .handler = handler_of<grant_hiding, granted_text>},
      {.name = "grant.remove",
       .effect = Effect::discards,
       .summary = "Take a grant back",
       .handler = handler_of<remove_grant, removed_grants_text>},
      {.name = "grant.list",
       .summary = "List the grants that hold here",
       .handler = handler_of<list_grants, grants_text>},
  };
}

}  // namespace banyan
