#include "network/users_files.h"

#include <algorithm>

#include "base/text.h"
#include "git/config.h"
#include "sandbox/plan.h"
#include "sandbox/toolchains.h"

namespace banyan {
namespace {

/// As in `/a:/b`, `--require=/a/b.js` and `file:///a`.
std::vector<fs::path> paths_in_value(std::string_view value) {
  std::vector<fs::path> paths;
  for (std::size_t start = value.find('/'); start != std::string_view::npos;) {
    const std::size_t end = value.find_first_of(":,; '\"", start);
    paths.push_back(normal_path(value.substr(start, end - start)));
    paths.push_back(normal_path(value.substr(start, value.find(':', start) - start)));
    start = value.find('/', end);
  }
  return paths;
}

}  // namespace

UsersFiles::UsersFiles(SandboxPolicy policy) : policy_(std::move(policy)), untrusted_(untrusted_paths(policy_)) {
  // The system's directories stay read-only beneath a root at `/`.
  if (std::erase(untrusted_, "/") > 0) untrusted_.push_back(home());
  for (const auto& [name, value] : policy_.caller.env) {
    if (std::ranges::all_of(paths_in_value(value), std::bind_front(&UsersFiles::trusts, this))) env_[name] = value;
  }
  std::vector<std::string> directories;
  const std::string search_path = variable(policy_.caller.env, "PATH") + ':' + system_search_path;
  for (const std::string_view directory : split(search_path, ':')) {
    if (directory.starts_with('/') && trusts(directory) && !lies_in_checkout(directory, home())) {
      directories.emplace_back(directory);
    }
  }
  env_["PATH"] = join(directories, ":");
}

bool UsersFiles::trusts(const fs::path& path) const {
  MountTable table({}, untrusted_);
  const auto real = table.resolve(path);
  return real && table.is_trusted(*real);
}

std::string UsersFiles::read(const fs::path& file) const {
  return file.is_absolute() && trusts(file) ? std::string(without_bom(read_git_file(file))) : std::string();
}

fs::path UsersFiles::moved_by(std::string_view name, const fs::path& otherwise) const {
  const fs::path chosen = variable(policy_.caller.env, name);
  return chosen.is_absolute() ? chosen : otherwise;
}

std::optional<fs::path> UsersFiles::program(const std::string& name) const {
  return find_trusted_program(name, env_, policy_);
}

}  // namespace banyan
