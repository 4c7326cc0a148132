#include "daemon/own_hints.h"

#include <re2/re2.h>

#include "base/shell.h"

namespace banyan {
namespace {

std::string options_lacking_in(const std::string& command, const GlobalOptions& options) {
  static const RE2 is_everywhere(
      R"(^(agent|daemon|doctor|disk|help|inbox|ui|workspace (create|list)|session (attach|stop|show|delete|fork) s-)|(^| )(-s|--global|--help)\b)");
  static const RE2 depends_on_side(
      R"(^(chat|checkpoint|commit|deps|dev|diff|link|proposal|run|spec|status|test|undo|why)\b)");
  if (RE2::PartialMatch(command, is_everywhere)) return {};
  const auto lacks = [&](std::string_view option) { return (' ' + command).find(option) == std::string::npos; };
  std::string added;
  if (!options.workspace.empty() && lacks(" -w ")) added += " -w " + shell_word(options.workspace);
  if (!options.direction.empty() && lacks(" -d ") && RE2::PartialMatch(command, depends_on_side))
    added += " -d " + shell_word(options.direction);
  return added;
}

}  // namespace

std::string with_options_in_hints(std::string_view text, const GlobalOptions& options) {
  constexpr std::string_view opening = "`banyan ";
  std::string completed;
  for (std::size_t start = text.find(opening); start != std::string_view::npos; start = text.find(opening)) {
    start += opening.size();
    const std::size_t end = std::min(text.find_first_of("`\n", start), text.size());
    const std::string command(text.substr(start, end - start));
    const std::size_t place = start + std::min(command.find(" -- "), command.size());
    completed.append(text.substr(0, place));
    if (text.substr(end).starts_with('`')) completed += options_lacking_in(command, options);
    text.remove_prefix(place);
  }
  return completed.append(text);
}

}  // namespace banyan
