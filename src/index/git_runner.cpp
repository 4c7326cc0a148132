#include "index/git_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "git/config.h"
#include "index/ignore_settings.h"
#include "sandbox/backend.h"

namespace banyan {
namespace {

/// The position of git's command, after the options that come before it.
std::size_t git_command_position(const std::vector<std::string>& argv) {
  std::size_t at = 1;
  while (at < argv.size() && argv[at].starts_with('-')) at += argv[at] == "-c" || argv[at] == "-C" ? 2 : 1;
  return at;
}

bool looks_for_untracked_files(const std::vector<std::string>& argv) {
  static constexpr std::array commands{"add", "check-ignore", "clean", "ls-files", "stash", "status"};
  const std::size_t at = git_command_position(argv);
  return at < argv.size() && std::ranges::count(commands, argv[at]) > 0;
}

/// The rules of core.excludesFile, if git in the sandbox cannot find them.
std::string rules_out_of_sight(const fs::path& directory, const SandboxPolicy& policy) {
  const auto repository = policy.enabled ? enclosing_repository(directory) : std::nullopt;
  if (!repository) return {};
  IgnoreSettings settings = IgnoreSettings::read(policy.caller, repository);
  if (settings.excludes_file.empty()) return {};
  const fs::path file = repository->work_tree / settings.excludes_file;
  std::string rules = read_git_file(file);
  // A direction is shown a copy of the repository's own.
  std::erase_if(settings.files, [&](const fs::path& config) { return config == repository->common_dir / "config"; });
  settings.files.push_back(file);
  return rules.empty() || sandbox_shows(policy, settings.files) ? "" : rules;
}

void give_rules(Command& command, std::string_view rules) {
  const std::string setting = fmt::format("core.excludesFile=/proc/self/fd/{}", pass_file(command, rules));
  command.argv.insert(command.argv.begin() + 1, {"-c", setting});
}

std::string rules_for_exactly(std::string_view paths) {
  std::string rules;
  for (const std::string_view path : split(paths, '\0')) {
    if (path.empty()) continue;
    rules += '/';
    for (const char letter : path) {
      if (std::string_view("\\*?[ ").find(letter) != std::string_view::npos) rules += '\\';
      rules += letter == '\n' || letter == '\r' ? '?' : letter;
    }
    rules += '\n';
  }
  return rules;
}

}  // namespace

ProcessRunner git_runner(SandboxPolicy policy) {
  ProcessRunner confined = confined_runner(policy);
  return [run = std::move(confined), policy = std::move(policy)](Command command, const RunOptions& options) {
    const bool needs_rules = looks_for_untracked_files(command.argv);
    // Landlock leaves the file in sight but unreadable, which ends a checkout too.
    const bool minds_file = needs_rules || (policy.enabled && sandbox_backend(policy).is_landlock());
    const std::string rules = minds_file ? rules_out_of_sight(command.cwd, policy) : "";
    if (!rules.empty() && !needs_rules) give_rules(command, "");
    if (rules.empty() || !needs_rules) return run(std::move(command), options);

    // Listing runs no hook and no filter. These two switch off the monitor, and the fetching of a partial clone.
    Command listing{{"git", "--no-pager", "-c", "core.fsmonitor=false", "ls-files", "-z", "--others", "--ignored",
                     "--exclude-standard", "--directory", "--full-name"},
                    enclosing_repository(command.cwd).value().work_tree,
                    command.env};
    listing.env["GIT_ALLOW_PROTOCOL"] = "none";
    give_rules(listing, rules);
    ProcessResult ignored = run(std::move(listing), {.timeout = options.timeout, .stop = options.stop});
    if (ignored.status != 0 || ignored.truncated) return ignored;
    give_rules(command, rules_for_exactly(ignored.out));
    return run(std::move(command), options);
  };
}

}  // namespace banyan
