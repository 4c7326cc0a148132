#include "api/tools/shell_tools.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "repository/sibling_links.h"

namespace banyan {

std::chrono::seconds checked_timeout(std::int64_t seconds) {
  constexpr std::int64_t longest = 86'400;
  if (seconds > longest) throw Error(ErrorKind::usage, fmt::format("timeout is in seconds, and at most {}", longest));
  return std::chrono::seconds(seconds);
}

std::shared_ptr<Commands> commands_to_run_in(Request& request) {
  const auto session = request.session();
  if (!session->record().sandboxed) request.notice("This session has no sandbox.");
  if (!session->existing_part<Commands>()) {
    std::ranges::for_each(sandbox_warnings(session->for_agent().sandbox_policy()), request.notifier());
  }
  std::ranges::for_each(keep_siblings_linked(*session), request.notifier());
  return session->part<Commands>();
}

}  // namespace banyan
