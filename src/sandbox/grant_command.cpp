#include "sandbox/grant_command.h"

#include <fmt/format.h>

#include "base/shell.h"
#include "base/text.h"

namespace banyan {

std::string grant_reach_option(const Settings& settings) {
  return settings.workspace().empty() ? "--global" : "-w " + shell_word(settings.workspace());
}

std::string grant_command(std::string_view kind, std::string_view value, const Settings& settings) {
  return printable(fmt::format("`banyan grant {} {} {}`", kind, shell_word(value), grant_reach_option(settings)));
}

std::string variables_grant_command(const std::vector<std::string>& names, const Settings& settings) {
  std::string words;
  for (const std::string& name : names) words += shell_word(name) + ' ';
  return printable(fmt::format("`banyan grant variable {}{}`", words, grant_reach_option(settings)));
}

}  // namespace banyan
