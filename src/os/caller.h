#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "os/files.h"

namespace banyan {

using Environment = std::map<std::string, std::string, std::less<>>;

/// Stands in for a PATH that is unset.
inline constexpr const char* system_search_path = "/usr/local/bin:/usr/bin:/bin";

/// The variable's value; empty if it is unset.
std::string variable(const Environment& env, std::string_view name);

/// Looks a name up in the absolute entries of `env`'s PATH. A name with a slash is taken as it is.
std::optional<fs::path> find_program(const std::string& name, const Environment& env);

/// The process on whose behalf the daemon works. Held in memory only: environments carry secrets.
struct Caller {
  fs::path cwd;
  mode_t umask = 022;
  Environment env;

  static Caller current();

  fs::path home() const;

  /// A path as the caller typed it, made absolute, with a leading `~` expanded. Links are not followed.
  fs::path absolute(std::string_view typed) const;
};

}  // namespace banyan
