#include "sandbox/own_commands.h"

#include <algorithm>
#include <array>

#include "git/config.h"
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

/// After the options that come before it.
std::size_t position_of_git_command(const std::vector<std::string>& argv) {
  std::size_t at = 1;
  while (at < argv.size() && argv[at].starts_with('-')) at += argv[at] == "-c" || argv[at] == "-C" ? 2 : 1;
  return at;
}

}  // namespace

bool may_use_network(const Command& command) {
  constexpr auto reaching = std::to_array<std::string_view>(
      {"banyan-script", "checkout", "checkout-index", "clone", "commit", "fetch", "hook", "lfs", "ls-remote", "merge",
       "read-tree", "reset", "restore", "submodule", "switch", "worktree"});
  const std::size_t at = position_of_git_command(command.argv);
  if (fs::path(command.argv.at(0)).filename() != "git" || at >= command.argv.size()) return false;
  if (variable(command.env, "GIT_ALLOW_PROTOCOL") == "none") return false;
  return std::ranges::count(reaching, command.argv[at]) > 0 || is_partial_clone(command.cwd);
}

}  // namespace banyan
