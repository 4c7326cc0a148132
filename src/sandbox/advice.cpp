#include "sandbox/advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/shell.h"
#include "base/text.h"
#include "sandbox/backend.h"
#include "sandbox/credentials.h"
#include "sandbox/grant_command.h"
#include "sandbox/landlock_layout.h"
#include "sandbox/login_advice.h"

namespace banyan {
namespace {

constexpr std::size_t advice_limit = 3;

bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](auto phrase) { return text.find(phrase) != std::string_view::npos; });
}

/// The paths in a line of an error message that start with `/` or `../`. One in quotes may hold spaces.
std::vector<fs::path> paths_in(std::string_view line, const fs::path& cwd) {
  std::vector<fs::path> paths;
  for (std::size_t start = 0; start < line.size(); ++start) {
    const char before = start == 0 ? ' ' : line[start - 1];
    const bool quoted = before == '\'' || before == '"' || before == '`';
    if (!quoted && before != ' ' && before != '(' && before != '=') continue;
    if (line[start] != '/' && !line.substr(start).starts_with("../")) continue;
    const auto end = std::min(line.find_first_of(quoted ? "'\"`" : " :,)\r", start), line.size());
    paths.push_back(normal_path(cwd / line.substr(start, end - start)));
    start = end;
  }
  return paths;
}

class Adviser {
 public:
  explicit Adviser(const SandboxPolicy& policy)
      : policy_(policy),
        landlock_(sandbox_backend(policy).is_landlock()),
        plan_(plan_sandbox(policy, policy.caller.env, landlock_)) {}

  std::vector<std::string> read(std::string_view output, const fs::path& cwd) && {
    check_services(output);
    if (auto login = advise_on_login(output, policy_)) say(std::move(*login));
    for (const auto line : split(output, '\n')) {
      check_program(line);
      if (advice_.size() < advice_limit) check_paths(line, cwd);
    }
    return std::move(advice_);
  }

 private:
  void check_services(std::string_view output) {
    const fs::path home = policy_.caller.home();
    if (plan_.network == NetworkAccess::off &&
        mentions(output, {"resolve host", "name resolution", "Network is unreachable", "EAI_AGAIN", "ENETUNREACH",
                          "ENOTFOUND", "ECONNREFUSED", "Connection refused"})) {
      say("The sandbox has no network, since `sandbox.network` is false in your settings.");
    }
    if (!plan_.env.contains("SSH_AUTH_SOCK") &&
        mentions(output, {"Permission denied (publickey", "authentication agent", "Error connecting to agent"})) {
      suggest("ssh-agent is not in the sandbox", "variable", "SSH_AUTH_SOCK");
    }
    if (!is_shown(home / ".ssh/known_hosts") && mentions(output, {"Host key verification failed"})) {
      suggest("ssh's known hosts are not in the sandbox", "read", (home / ".ssh/known_hosts").native());
    }
    if (!is_shown("/run/docker.sock") && mentions(output, {"docker.sock", "Docker daemon"})) {
      suggest("Docker's socket, which gives control of the whole machine, is not in the sandbox", "socket",
              "/var/run/docker.sock");
    }
  }

  void check_program(std::string_view line) {
    constexpr std::string_view failure = "banyan: cannot run ";
    const auto end = line.find(": No such file");
    if (!advice_.empty() || !line.starts_with(failure) || end == std::string_view::npos || end < failure.size()) return;
    const std::string_view name = line.substr(failure.size(), end - failure.size());
    if (!mentions(name, {"/"})) say(fmt::format("No program named {} is on the sandbox's PATH.", printable(name)));
  }

  void check_paths(std::string_view line, const fs::path& cwd) {
    const bool forbidden = landlock_ && mentions(line, {"Permission denied", "permission denied", "EACCES"});
    const bool denied = forbidden || mentions(line, {"Read-only file system", "read-only file system", "EROFS"});
    const bool missing =
        mentions(line, {"No such file", "no such file", "ENOENT", ": not found", "Directory nonexistent", "can't cd",
                        "Cannot find", "does not appear to be a git repository"});
    if (!denied && !missing) return;
    const auto own = own_directories(policy_);
    for (const fs::path& named : paths_in(line, cwd)) {
      const fs::path path = landlock_ ? path_before_landlock(named, policy_) : named;
      if (std::ranges::any_of(own, [&](const fs::path& directory) { return is_within(path, directory); })) continue;
      // Another process's folder holds its variables.
      if (is_within(path, "/proc")) continue;
      const Root* root = policy_.scope.owner(path);
      if (root != nullptr) {
        // Node reports a directory that it could not make as missing.
        if (!root->writable && (denied || mentions(line, {"mkdir"}))) say_read_only(*root);
      } else if (forbidden && path.parent_path() == "/tmp") {
        say("Under Landlock, /tmp is out of reach. $TMPDIR names a private directory.");
      } else if (forbidden && !is_shown(path)) {
        const bool writes = mentions(line, {"cannot create", "cannot touch", "mkdir", "to write", "for writing"});
        suggest_path(path, "is outside the sandbox", writes ? "write" : "read");
      } else if (denied && !is_within(path, "/usr") && !is_within(path, "/etc") && !is_writable(path)) {
        suggest_path(path, "cannot be written in the sandbox", "write");
      } else if (missing && is_left_out(path)) {
        suggest_path(path, "is outside the sandbox", "read");
      }
    }
  }

  bool is_shown(const fs::path& path) const {
    const Mount* mount = covering_mount(plan_.mounts, path);
    return mount != nullptr && (mount->shows_host() || mount->kind == MountKind::link);
  }

  bool is_writable(const fs::path& path) const {
    const Mount* mount = covering_mount(plan_.mounts, path);
    return mount != nullptr && mount->kind == MountKind::write;
  }

  bool is_left_out(const fs::path& path) const {
    const Mount* mount = covering_mount(plan_.mounts, path);
    // What begins with no directory of this machine is likelier a URL's path.
    if (mount == nullptr) return path.has_relative_path() && entry_exists("/" / *path.relative_path().begin());
    return mount->kind == MountKind::scratch && mount->path != "/tmp";
  }

  void say_read_only(const Root& root) {
    if (root.kind != RootKind::repository)
      return say(fmt::format("The root {} is read-only in this session.", root.name));
    say(
        fmt::format("Outside the project, its repository is read-only in this session. To write there, as the package "
                    "manager of a monorepo does, give `banyan run` or `banyan chat` the option `--add-dir {}`.",
                    printable(shell_word((root.mainline_path.empty() ? root.path : root.mainline_path).native()))));
  }

  void suggest_path(const fs::path& path, std::string_view problem, std::string_view kind) {
    const std::string cause = fmt::format("{} {}", printable(path.native()), problem);
    if (!is_place_of_credentials(path, policy_.caller)) return suggest(cause, kind, path.native());
    say(cause + ", since keys or tokens may be kept there.");
  }

  void suggest(const std::string& cause, std::string_view kind, std::string_view value) {
    say(fmt::format("{}. To allow it, run {} outside the sandbox.", cause,
                    grant_command(kind, value, policy_.settings)));
  }

  void say(std::string text) {
    if (std::ranges::find(advice_, text) == advice_.end()) advice_.push_back(std::move(text));
  }

  const SandboxPolicy& policy_;
  bool landlock_;
  SandboxPlan plan_;
  std::vector<std::string> advice_;
};

}  // namespace

std::vector<std::string> suggest_grants(std::string_view output, const fs::path& cwd, const SandboxPolicy& policy) {
  return policy.enabled ? Adviser(policy).read(output, cwd) : std::vector<std::string>();
}

}  // namespace banyan
