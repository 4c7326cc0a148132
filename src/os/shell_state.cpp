#include "os/shell_state.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "os/files.h"
#include "os/process_tree.h"

namespace banyan {
namespace {

bool is_shell_name(std::string_view name) {
  constexpr std::array names{"bash", "zsh", "fish", "sh", "dash", "ksh", "tcsh", "nu"};
  return std::ranges::count(names, name) > 0;
}

/// Nothing unless the process leads a session that has a terminal.
std::optional<bool> leader_waits(pid_t pid) try {
  const std::string stat = read_all(open_file("/proc/" + std::to_string(pid) + "/stat", O_RDONLY).get());
  const std::size_t name_start = stat.find('(') + 1;
  const std::size_t name_end = stat.rfind(')');
  // The state, the parent, the group, the session, the terminal and its foreground group.
  const auto fields = split(std::string_view(stat).substr(name_end + 2), ' ');
  if (leading_number(fields.at(3)) != pid || fields.at(4) == "0") return std::nullopt;
  return is_shell_name(stat.substr(name_start, name_end - name_start)) && fields.at(0) == "S" &&
         fields.at(5) == fields.at(2);
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

bool starts_interactive_shell(const std::vector<std::string>& argv) {
  const auto is_manner = [](const std::string& option) {
    return option == "-i" || option == "-l" || option == "--login" || option == "--norc" || option == "--noprofile";
  };
  return is_shell_name(fs::path(argv.at(0)).filename().native()) &&
         std::ranges::all_of(std::span(argv).subspan(1), is_manner);
}

bool shell_waits_at_prompt(pid_t starter) {
  return std::ranges::any_of(children_of(starter), [](pid_t child) {
    const std::optional<bool> waits = leader_waits(child);
    return waits ? *waits : shell_waits_at_prompt(child);
  });
}

}  // namespace banyan
