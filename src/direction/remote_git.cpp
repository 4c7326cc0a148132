#include "direction/remote_git.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/ids.h"
#include "base/text.h"
#include "git/hooks.h"
#include "sandbox/credentials.h"
#include "sandbox/plan.h"
#include "sandbox/trusted_path.h"

namespace banyan {
namespace {

/// Empty unless the URL names a directory of this machine.
fs::path local_remote(std::string_view url, const Worktree& tree, const Caller& caller) {
  if (url.starts_with("file://")) return url.substr(std::min(url.find('/', 7), url.size()));
  if (url.find(':') < url.find('/')) return {};
  return url.starts_with("~/") ? caller.absolute(url) : tree.mainline / url;
}

/// The URL was worked out in the sandbox, where the user's `url.BASE.insteadOf` has a BASE without its login.
std::string with_login(const std::string& url, const Git& unconfined) {
  const std::string keys = unconfined.try_run({"config", "--name-only", "--get-regexp", R"(^url\..*insteadof$)"}).out;
  std::string found = url;
  std::size_t longest = 0;
  for (const std::string_view key : split(keys, '\n')) {
    const std::string base(key.substr(key.find('.') + 1, key.rfind('.') - key.find('.') - 1));
    const std::string bare = without_url_logins(base);
    if (bare.size() <= longest || bare == base || !url.starts_with(bare)) continue;
    // `https://host` must not lend its login to `https://host.example`.
    if (!bare.ends_with('/') && url.size() > bare.size() && url[bare.size()] != '/') continue;
    longest = bare.size();
    found = base + url.substr(longest);
  }
  return found;
}

/// Git with `scratch` for the repository's config and hooks. Naming the real git directory too lets the user's
/// `includeIf "gitdir:..."` choose credentials as usual.
Git unconfined_git(const Worktree& tree, const std::vector<std::string>& urls, const fs::path& scratch,
                   const SandboxPolicy& policy) {
  const fs::path& repository = tree.common_dir;
  private_directory(scratch / "refs");
  fs::create_directory_symlink(repository / "lfs", scratch / "lfs");
  replace_file(scratch / "config", fmt::format("[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = {}\n",
                                               tree.base_commit.size() == 64 ? "sha256" : "sha1"));
  if (const auto shallow = read_file(repository / "shallow")) replace_file(scratch / "shallow", *shallow);
  const Environment places{{"PATH", trusted_search_path(policy)},
                           {"GIT_DIR", repository},
                           {"GIT_COMMON_DIR", scratch},
                           {"GIT_WORK_TREE", private_directory(scratch / "empty")},
                           {"GIT_OBJECT_DIRECTORY", repository / "objects"}};
  const Git plain = Git(scratch / "empty", policy.caller, run_process).with(places);
  std::vector<std::string> settings{"-c", "protocol.ext.allow=never"};
  for (const std::string& url : urls) {
    settings.insert(settings.end(), {"-c", fmt::format("remote.{}.url={}", RemoteGit::remote, with_login(url, plain))});
  }
  return {scratch / "empty", policy.caller, [settings, places](Command command, const RunOptions& options) {
            command.argv.insert(command.argv.begin() + 1, settings.begin(), settings.end());
            for (const auto& [name, value] : places) command.env[name] = value;
            return run_process(command, options);
          }};
}

}  // namespace

std::string checked_remote_url(std::string_view url, const Direction& direction, const Worktree& tree,
                               const SandboxPolicy& policy) {
  const fs::path local = local_remote(url, tree, policy.caller);
  if (local.empty()) return std::string(url);
  std::vector<fs::path> untrusted = untrusted_paths(policy);
  untrusted.push_back(direction.directory.parent_path());
  for (const Worktree& each : direction.worktrees) untrusted.push_back(each.common_dir);
  MountTable table({}, std::move(untrusted));
  const auto real = table.resolve(normal_path(local));
  if (!real || !table.is_trusted(*real)) {
    throw Error(
        ErrorKind::refused,
        fmt::format("sessions can write the remote at {}, so its hooks are not trusted. Use your own git for it", url));
  }
  return url.starts_with("file://") ? "file://" + real->string() : real->string();
}

RemoteGit::RemoteGit(const Worktree& tree, const std::vector<std::string>& urls, const SandboxPolicy& policy)
    : scratch_(private_directory(policy.directories.runtime / "push" / new_id('t'))),
      git_(without_hooks(unconfined_git(tree, urls, scratch_, policy))) {}

RemoteGit::~RemoteGit() {
  std::error_code left_behind;
  fs::remove_all(scratch_, left_behind);
}

}  // namespace banyan
