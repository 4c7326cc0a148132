#include "api/workspace/workspace_view.h"
#include "base/error.h"
#include "cli/commands.h"
#include "os/process.h"

namespace banyan {
namespace {

constexpr std::int64_t highest_port = 65'535;

/// False if there is nothing to open it with.
bool open_in_browser(const std::string& url, const Caller& caller) {
  const std::string browser = variable(caller.env, "BROWSER");
  const auto program = find_program(browser.empty() ? "xdg-open" : browser, caller.env);
  if (!program) return false;
  const Process opener({.argv = {*program, url}, .env = caller.env, .umask = caller.umask}, {.detached = true});
  return true;
}

int open_the_page(const Invocation& invocation) {
  const auto [port, no_open] = arguments_from<UiArguments>(invocation.arguments);
  if (port > highest_port) throw Error(ErrorKind::usage, "a port is a number from 1 to 65535");
  const DaemonConnection::Listeners listeners = terminal_listeners();
  DaemonConnection daemon(invocation.caller, invocation.options, listeners);
  // The page starts on that workspace; an unknown name fails here.
  const std::string view =
      invocation.options.workspace.empty() ? "" : "&workspace=" + daemon.result_of<ShownWorkspace>("workspace.show").id;
  const PageAddress page = daemon.open_page(static_cast<int>(port));
  const std::string url = page.url + view;
  if (!no_open && !open_in_browser(page.once_url + view, invocation.caller)) {
    listeners.notice("There is no xdg-open or $BROWSER to open it with. Open this address yourself.");
  }
  return print_reply({url + '\n', json::object{{"url", url}, {"port", page.port}}}, invocation.options);
}

}  // namespace

LocalCommand ui_command() { return {"ui", open_the_page}; }

}  // namespace banyan
