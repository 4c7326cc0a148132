#pragma once

#include <vector>

#include "gate/ticket.h"
#include "git/view/layout.h"
#include "os/children.h"
#include "os/directories.h"
#include "os/process.h"
#include "sandbox/direction_layout.h"
#include "scope/scope.h"
#include "settings/settings.h"

namespace banyan {

/// Names, for a confined process, the socket that is bound to its session.
inline constexpr const char* session_socket_variable = "BANYAN_SESSION_SOCKET";

/// One more path in a sandbox. A grant for an inner path overrides one for an outer path.
struct Grant {
  enum class Kind { read, write, hide };

  Kind kind = Kind::read;
  fs::path path;    // skipped if there is nothing to show there
  fs::path source;  // what to show at `path`, if not the path itself
};

/// How a sandbox keeps the hidden files from an agent.
struct Hiding {
  std::vector<Grant> covers;  // they go over all else. One without a source leaves nothing to see
  fs::path git_settings;      // a folder whose `config` keeps git from taking the covers for changes
  std::vector<std::string> warnings;
  std::string state;  // changes when a sandbox that was planned earlier no longer hides all that it should
};

/// Where a confined process finds `Hiding::git_settings`.
inline constexpr const char* confined_hiding_directory = "/run/banyan-hiding";

class GitViews;
class ResidentSandboxes;

/// How git in a sandbox reaches the repositories.
struct GitAccess {
  GitViews* views = nullptr;
  /// The session's, however far `scope` is cut down for one command. Without any, those of `scope` count.
  std::vector<ViewRoot> roots;
  /// Without a view. Only for Banyan's own plumbing, whose effect must be seen at once.
  bool writes_repositories = false;
};

/// All that decides what a confined process can touch.
struct SandboxPolicy {
  Scope scope;
  Caller caller;
  Directories directories;
  Settings settings;
  bool enabled = true;      // false after --no-sandbox
  fs::path session_socket;  // none: Banyan's tools are out of reach
  std::vector<Grant> grants;
  fs::path temporary_directory;  // shown as /tmp, to share it among commands; none: each gets an empty one
  DirectionLayout direction;
  bool narrowed = false;  // it must share nothing writable with the sessions that can write more
  /// What this session or another of its workspace can write, canonical. No program in there is run, and no link
  /// leads out of it, however far `scope` is cut down for one command.
  std::vector<fs::path> untrusted;
  Hiding hiding;
  /// Variables that it gets although they hold credentials, such as an agent's own key. `*` stands for any text.
  std::vector<std::string> own_variables;
  bool runs_hooks = false;  // a git call of Banyan's own, which then needs what a session's commands do
  GitAccess git;
  /// Without one there is no network, unless `sandbox.network` opens all of it.
  std::function<GateTicket(bool under_landlock)> gate;
  ResidentSandboxes* residents = nullptr;  // without them, `confined_runner` starts a sandbox for each command
  /// A runner's commands that follow within a second share one plan, as those of a shell do. Not for commands that
  /// make a repository or a granted folder which the next one needs.
  bool shares_plans = false;
  OwnSession own_session = OwnSession::no;  // inside the sandbox
  bool is_resident = false;                 // set by `confined_runner`
};

/// The command that runs `command` in the sandbox, with `command.cwd` and `command.env` applied inside.
/// It can be started once, in a session of its own, through `start_confined`.
/// Throws, with the cause and the fix, if no sandbox can be had.
/// `warnings` gets those of `sandbox_warnings`.
Command confine(Command command, const SandboxPolicy& policy, std::vector<std::string>* warnings = nullptr);

/// The path of Banyan's own binary, as a confined process sees it.
fs::path confined_executable(const SandboxPolicy& policy);

/// The path of a session's socket, as a confined process sees it.
fs::path confined_socket(const SandboxPolicy& policy, const fs::path& socket);

/// Runs each command through `confine`, with its program found by `find_trusted_program`.
ProcessRunner confined_runner(SandboxPolicy policy);

/// Looks on PATH, and passes over what lies in a checkout or where a session can write.
std::optional<fs::path> find_trusted_program(const std::string& name, const Environment& env,
                                             const SandboxPolicy& policy);

/// What this sandbox lacks or leaves unprotected against expectation, to show as a session starts.
std::vector<std::string> sandbox_warnings(const SandboxPolicy& policy);

}  // namespace banyan
