#include "prompt/sources.h"

#include <fmt/format.h>

#include "base/text.h"

namespace banyan {

PromptSources::PromptSources(const Scope& scope, Directories own, Caller caller, std::stop_token cancel,
                             std::shared_ptr<const HiddenFiles> hidden)
    : directories(std::move(own)),
      boundary(scope.without_widening(), directories, std::move(caller), std::move(hidden)),
      stop(std::move(cancel)) {}

Location PromptSources::locate(const Root& root, const std::string& relative) const {
  return boundary.locate(root.name + ':' + relative, Intent::read);
}

void PromptPart::state(const std::string& sentence) {
  text += fmt::format("[{}]\n\n", valid_utf8(sentence));
  notices.push_back(sentence);
}

std::optional<FileStatus> status_if_present(const Location& location) {
  try {
    return location.status();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::not_found) throw;
    return std::nullopt;
  }
}

std::string tagged(std::string_view tag, std::string_view name, std::string_view body, std::string_view more) {
  if (body.ends_with('\n')) body.remove_suffix(1);
  return valid_utf8(fmt::format("<{0} name=\"{1}\"{2}{3}>\n{4}\n</{0}>\n\n", tag, printable(name),
                                more.empty() ? "" : " ", more, body));
}

}  // namespace banyan
