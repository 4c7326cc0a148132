#include "os/caller.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"

namespace banyan {

std::string variable(const Environment& env, std::string_view name) {
  const auto found = env.find(name);
  return found != env.end() ? found->second : std::string();
}

std::optional<fs::path> find_program(const std::string& name, const Environment& env) {
  if (name.find('/') != std::string::npos) return fs::path(name);
  const std::string search_path = env.contains("PATH") ? variable(env, "PATH") : system_search_path;
  for (const auto directory : split(search_path, ':')) {
    fs::path candidate = fs::path(directory) / name;
    std::error_code unreadable;
    if (candidate.is_absolute() && access(candidate.c_str(), X_OK) == 0 && fs::is_regular_file(candidate, unreadable)) {
      return candidate;
    }
  }
  return std::nullopt;
}

Caller Caller::current() {
  Caller caller;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const auto equals = text.find('=');
    if (equals != std::string_view::npos) caller.env.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  caller.umask = ::umask(0);
  ::umask(caller.umask);
  std::error_code error;
  caller.cwd = fs::current_path(error);
  if (error) throw Error(ErrorKind::failed, "the current directory no longer exists", "Change to another directory.");
  return caller;
}

fs::path Caller::home() const {
  const fs::path path = variable(env, "HOME");
  if (!path.is_absolute()) throw Error(ErrorKind::failed, "HOME is not set", "Set it to your home directory.");
  return normal_path(path);
}

fs::path Caller::absolute(std::string_view typed) const {
  const bool from_home = typed == "~" || typed.starts_with("~/");
  const fs::path path = from_home ? fs::path(home().string().append(typed.substr(1))) : cwd / typed;
  // After a link, `..` leads to the parent of its target, so that part cannot be shortened as text.
  fs::path resolved;
  for (const auto& part : path) {
    std::error_code missing;
    if (part == ".." && fs::is_symlink(normal_path(resolved), missing)) resolved = fs::weakly_canonical(resolved);
    resolved /= part;
  }
  return normal_path(resolved);
}

}  // namespace banyan
