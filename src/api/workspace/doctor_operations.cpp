// `banyan doctor`: whether what Banyan relies on works on this machine.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <future>

#include "agent/profile.h"
#include "api/typed.h"
#include "base/error.h"
#include "base/text.h"
#include "checkpoint/checkpoints.h"
#include "contents/objects.h"
#include "os/landlock.h"
#include "sandbox/backend.h"
#include "sandbox/caches.h"
#include "sandbox/plan.h"
#include "session/sessions.h"
#include "settings/settings.h"
#include "signing/trial_commit.h"
#include "store/database.h"
#include "symbols/symbol_index.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

constexpr std::pair<int, int> oldest_git{2, 38};

BOOST_DEFINE_ENUM_CLASS(Health, ok, warning, absent, broken);

struct Examined {
  std::string name;
  Health state;
  std::string detail;
  std::string hint;
};
BOOST_DESCRIBE_STRUCT(Examined, (), (name, state, detail, hint));

struct Checkup {
  std::vector<Examined> checks;
  int exit_code = 0;

  bool ok() const { return exit_code == 0; }

  /// `examine` returns what it found, or throws what is broken.
  bool check(const std::string& name, const std::function<std::string()>& examine) {
    try {
      checks.push_back({name, Health::ok, examine()});
      return true;
    } catch (const std::exception& failure) {
      checks.push_back({name, Health::broken, failure.what(), hint_of(failure)});
      exit_code = 1;
      return false;
    }
  }

  void warn(const std::string& name, const std::string& detail) { checks.push_back({name, Health::warning, detail}); }
};
BOOST_DESCRIBE_STRUCT(Checkup, (), (ok, checks));

std::string checkup_text(const Checkup& checkup) {
  std::vector<Strings> rows;
  for (const auto& [name, state, detail, hint] : checkup.checks) {
    rows.push_back({name, std::string(word_of(state)), detail});
    if (!hint.empty()) rows.push_back({"", "", "hint: " + hint});
  }
  return table(rows);
}

template <class Work>
auto meanwhile(Work work) {
  return std::async(std::launch::async | std::launch::deferred, std::move(work));
}

std::string output_of(const ProcessResult& result, const std::string& program) {
  if (result.status != 0) throw Error(ErrorKind::failed, fmt::format("{} fails: {}", program, trim(result.err)));
  return std::string(trim(result.out));
}

std::string examine_sandbox(const SandboxPolicy& policy) {
  const SandboxBackend backend = sandbox_backend(policy);
  SandboxPolicy gated = policy;
  gated.gate = [](bool /*under_landlock*/) { return GateTicket(); };
  output_of(run_process(confine({{"/bin/sh", "-c", ":"}, "/", policy.caller.env}, gated)), "a confined command");
  const NetworkAccess access = network_access(policy.settings);
  const char* network = access == NetworkAccess::guarded ? "guarded" : access == NetworkAccess::open ? "open" : "off";
  if (backend.is_landlock()) {
    return fmt::format("Landlock {}, network {}; {}. {}", landlock_version(), network, backend.obstacle,
                       backend.remedy);
  }
  return fmt::format("namespaces, network {}", network);
}

std::string examine_git(const SandboxPolicy& policy) {
  std::string text = output_of(confined_runner(policy)({{"git", "--version"}, "/", policy.caller.env}, {}), "git");
  const char* end = text.data() + text.size();
  const char* number = text.data() + std::min(text.find_first_of("0123456789"), text.size());
  std::pair<int, int> found;
  number = std::from_chars(number, end, found.first).ptr;
  if (number != end) std::from_chars(number + 1, end, found.second);
  if (found < oldest_git) {
    throw Error(ErrorKind::failed, text + " is too old",
                fmt::format("Install git {}.{} or later.", oldest_git.first, oldest_git.second));
  }
  return text;
}

std::string examine_store(const Services& services) {
  services.database.require_intact();
  services.database.require_writable();
  return services.directories.data;
}

std::string examine_checkpoints(const Services& services, const std::stop_token& stop) {
  ObjectStore& objects = services.sessions.host().checkpoints.objects();
  if (const std::uint64_t damaged = objects.verify(stop); damaged > 0) {
    throw Error(ErrorKind::failed, fmt::format("damage was found in {}", counted(damaged, "stored file version")),
                "Check the disk. The next checkpoint stores anew those that your projects still have.");
  }
  objects.require_writable();
  return human_size(objects.usage().used_bytes());
}

void examine_commit(std::future<TrialCommit>& commit, Checkup& checkup) {
  std::string warning;
  checkup.check("commit", [&] {
    TrialCommit trial = commit.get();
    warning = std::move(trial.warning);
    return trial.description;
  });
  if (!warning.empty()) checkup.checks.back() = {"commit", Health::warning, warning};
}

void examine_agents(Request& request, Checkup& checkup) {
  const Services& services = request.services();
  const bool has_npm = find_program("npm", request.caller().env).has_value();
  for (const AgentProfile& profile : agent_profiles(services.database, services.directories, request.caller())) {
    const std::string name = "agent " + profile.name;
    if (profile.command.empty()) {
      checkup.checks.push_back({name, Health::absent,
                                fmt::format("`banyan agent install {}` installs it{}", profile.name,
                                            has_npm ? "" : ", once you have Node.js 20 and npm")});
      continue;
    }
    checkup.check(name, [&] {
      const auto program = find_program(profile.command.front(), request.caller().env);
      if (!program || !fs::exists(*program)) {
        throw Error(ErrorKind::not_found, profile.command.front() + " cannot be found",
                    "Install it, or add the agent again with its present command.");
      }
      return join(profile.command, " ");
    });
  }
}

Checkup run_checkup(Request& request) {
  const Directories& directories = request.services().directories;
  // An empty project, so that the answer is about the machine and not about where the user stands.
  const fs::path empty = fs::canonical(private_directory(private_files(directories) / "doctor"));
  SandboxPolicy policy{.scope = Scope{.roots = {{.name = "doctor", .path = empty, .spelling = empty}}},
                       .caller = request.caller(),
                       .directories = directories};
  Checkup checkup;
  checkup.check("settings", [&] {
    policy.settings = Settings::of_user(directories, request.options().workspace);
    const fs::path file = directories.settings_file();
    return file.string() + (fs::exists(file) ? "" : " (none yet)");
  });
  const bool has_store = checkup.check("store", [&] { return examine_store(request.services()); });
  for (const std::string& name : workspaces_in_settings(directories)) {
    if (!has_store || request.services().workspaces.find(name)) continue;
    checkup.warn("settings", fmt::format("[workspaces.{}] names no saved workspace", name));
  }
  // It reads all that is stored, while the other checks mostly wait for programs.
  auto checkpoints = meanwhile([&] { return examine_checkpoints(request.services(), request.stop()); });
  const auto place_of_checkpoints = std::ssize(checkup.checks);
  policy.enabled = checkup.check("sandbox", [&] { return examine_sandbox(policy); });
  for (const auto& warning : sandbox_warnings(policy)) checkup.warn("sandbox", warning);
  auto ctags = meanwhile([&] { return request.services().symbols.ctags(policy).version(); });
  auto commit =
      meanwhile([&] { return try_commit(policy, request.services().sessions.host().baselines, request.stop()); });
  if (checkup.check("git", [&] { return examine_git(policy); })) examine_commit(commit, checkup);
  checkup.check("ctags", [&] { return ctags.get(); });
  if (has_store) examine_agents(request, checkup);
  checkup.check("checkpoints", [&] { return checkpoints.get(); });
  std::rotate(checkup.checks.begin() + place_of_checkpoints, checkup.checks.end() - 1, checkup.checks.end());
  return checkup;
}

}  // namespace

Operations doctor_operations() {
  return {{.name = "doctor",
           .reach = Reach::machine,
           .summary = "Check the settings, the store, the sandbox, git, a commit, Ctags and the agents",
           .handler = handler_of<run_checkup, checkup_text>}};
}

}  // namespace banyan
