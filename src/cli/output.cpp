#include "cli/output.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"

namespace banyan {
namespace {

std::optional<std::string> ask_on_terminal(const std::string& text) {
  write_all(STDERR_FILENO, printable(text));
  return read_typed_line();
}

}  // namespace

void print_result(std::string_view text) {
  static const bool terminal = isatty(STDOUT_FILENO) != 0;
  try {
    write_all(STDOUT_FILENO, terminal ? std::string_view(printable(text)) : text);
  } catch (const Error&) {
    // The reader has seen enough, as `head` has.
    if (errno == EPIPE) _exit(0);
    throw;
  }
}

void print_notice(std::string_view text) {
  const std::string line = printable(text) + (text.ends_with('\n') ? "" : "\n");
  (void)std::fwrite(line.data(), 1, line.size(), stderr);
}

std::optional<std::string> read_typed_line() {
  std::string line(4096, '\0');
  line.resize(read_some(STDIN_FILENO, line));
  return line.empty() ? std::nullopt : std::optional(std::string(trim(line)));
}

std::optional<bool> yes_or_no(std::string_view word) {
  if (word == "y" || word == "Y" || word == "yes") return true;
  if (word == "n" || word == "N" || word == "no") return false;
  return std::nullopt;
}

DaemonConnection::Listeners terminal_listeners() {
  DaemonConnection::Listeners listeners{.notice = print_notice, .output = print_result};
  if (isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0) listeners.ask = ask_on_terminal;
  return listeners;
}

int print_reply(const Reply& reply, const GlobalOptions& options) {
  if (options.json) {
    if (!reply.data.is_null()) print_result(public_json(reply.data) + "\n");
  } else if (!reply.text.empty()) {
    print_result(reply.text.ends_with('\n') ? reply.text : reply.text + "\n");
  }
  return reply.exit_status;
}

}  // namespace banyan
