#pragma once

#include <string>
#include <string_view>

#include "os/caller.h"

// Settings reach git by GIT_CONFIG_PARAMETERS. An agent's shell may drop variables with KEY in their names, and no git
// starts with a GIT_CONFIG_COUNT whose GIT_CONFIG_KEY_0 is missing.
namespace banyan {

/// One setting, quoted as git reads it there.
inline std::string git_parameter(std::string_view key, std::string_view value) {
  const auto quote = [](std::string_view word) {
    std::string text = "'";
    for (const char letter : word) text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return text + '\'';
  };
  return quote(key) + '=' + quote(value);
}

/// It outranks git's files, but not the parameters that are there already.
inline void add_git_default(Environment& env, std::string_view key, std::string_view value) {
  std::string& parameters = env["GIT_CONFIG_PARAMETERS"];
  parameters.insert(0, git_parameter(key, value) + (parameters.empty() ? "" : " "));
}

}  // namespace banyan
