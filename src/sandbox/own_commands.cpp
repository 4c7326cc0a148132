#include "sandbox/own_commands.h"

#include <algorithm>
#include <array>

#include "git/config.h"
#include "git/hooks.h"
#include "git/repository.h"

namespace banyan {
namespace {

bool is_partial_clone(const fs::path& directory) {
  const auto repository = enclosing_repository(directory);
  if (!repository) return false;
  return std::ranges::any_of(parse_git_config(read_git_file(repository->common_dir / "config")),
                             [](const GitConfigEntry& entry) {
                               return entry.key == "remote.promisor" || entry.key == "extensions.partialclone";
                             });
}

}  // namespace

std::string_view git_command_of(const Command& command) {
  const std::vector<std::string>& argv = command.argv;
  std::size_t at = 1;
  while (at < argv.size() && argv[at].starts_with('-')) at += argv[at] == "-c" || argv[at] == "-C" ? 2 : 1;
  return fs::path(argv.at(0)).filename() == "git" && at < argv.size() ? std::string_view(argv[at]) : "";
}

bool may_use_network(const Command& command) {
  constexpr auto reaching =
      std::to_array<std::string_view>({"banyan-script", "checkout", "checkout-index", "clone", "fetch", "hook", "lfs",
                                       "ls-remote", "merge", "reset", "restore", "submodule", "switch", "worktree"});
  const std::string_view name = git_command_of(command);
  if (name.empty() || variable(command.env, "GIT_ALLOW_PROTOCOL") == "none") return false;
  const auto has = [&](std::string_view word) { return std::ranges::count(command.argv, word) > 0; };
  const bool checks_out = name == "read-tree" && has("-u") && !has(unfiltered_setting);
  return checks_out || std::ranges::count(reaching, name) > 0 || is_partial_clone(command.cwd);
}

}  // namespace banyan
