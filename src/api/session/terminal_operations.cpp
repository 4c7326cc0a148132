// The page's terminals. Each is a `banyan run`, and so has its sandbox, its turns and its questions.
#include "api/areas.h"
#include "api/change_signal.h"
#include "api/direction/direction_target.h"
#include "api/typed.h"
#include "base/base64.h"
#include "base/mapped.h"
#include "base/text.h"
#include "run/terminals.h"

namespace banyan {
namespace {

struct TerminalSize {
  BANYAN_OPTION(std::int64_t, columns, "", .minimum = 1) = 80;
  BANYAN_OPTION(std::int64_t, rows, "", .minimum = 1) = 24;
};
BOOST_DESCRIBE_STRUCT(TerminalSize, (), (columns, rows));

struct ShownTerminal {
  std::string id;
  std::string title;
  bool ended = false;
};
BOOST_DESCRIBE_STRUCT(ShownTerminal, (), (id, title, ended));

ShownTerminal shown_terminal(const Terminals::Entry& entry) {
  return {entry.id, entry.title, entry.terminal->has_ended()};
}

std::string terminal_place(Request& request, const Workspace& workspace, const std::string& name) {
  const std::string direction = direction_id_named(request, workspace, name);
  return direction.empty() ? workspace.id : direction;
}

struct TerminalOpenArguments : NamedDirection, TerminalSize {
  BANYAN_OPTION(Strings, command, "Without one, the user's shell");
};
BOOST_DESCRIBE_STRUCT(TerminalOpenArguments, (NamedDirection, TerminalSize), (command));

ShownTerminal open_terminal(Request& request, const TerminalOpenArguments& given) {
  const Workspace workspace = request.workspace();
  const std::string place = terminal_place(request, workspace, given.name);
  const Caller& caller = request.caller();
  Strings program = given.command;
  if (program.empty()) program = {variable(caller.env, "SHELL").empty() ? "bash" : variable(caller.env, "SHELL")};
  Command command{{own_executable(), "--workspace=" + workspace.name, "--direction=" + given.name, "run", "--"},
                  "/",
                  caller.env,
                  caller.umask};
  command.argv.insert(command.argv.end(), program.begin(), program.end());
  for (const char* name : {"TMUX", "TERM_PROGRAM", "COLUMNS", "LINES", "NO_COLOR"}) command.env.erase(name);
  command.env["TERM"] = "xterm-256color";
  command.env["COLORTERM"] = "truecolor";
  return shown_terminal(request.services().terminals.open(
      place, fs::path(program.front()).filename(), command, {given.columns, given.rows},
      [&changes = request.services().changes] { changes.raise(); }));
}

struct TerminalList {
  std::vector<ShownTerminal> terminals;
};
BOOST_DESCRIBE_STRUCT(TerminalList, (), (terminals));

TerminalList list_terminals(Request& request, const NamedDirection& given) {
  return {mapped(request.services().terminals.at(terminal_place(request, request.workspace(), given.name)),
                 shown_terminal)};
}

struct NamedTerminal {
  BANYAN_REQUIRED(std::string, id, "");
};
BOOST_DESCRIBE_STRUCT(NamedTerminal, (), (id));

TextOnly follow_terminal(Request& request, const NamedTerminal& given) {
  const auto terminal = request.services().terminals.with_id(given.id);
  std::uint64_t position = 0;
  // The first event is the past, even an empty one, since a page must not answer the questions in that again.
  std::stop_source at_once;
  at_once.request_stop();
  std::string part = terminal->read(position, at_once.get_token());
  do {
    request.client().event(json::string(base64(part)));
    part = terminal->read(position, request.stop());
  } while (!part.empty() && !request.stop().stop_requested());
  return {};
}

struct TerminalInput : NamedTerminal {
  BANYAN_OPTION(std::string, text, "");
  BANYAN_OPTION(std::optional<std::int64_t>, columns, "", .minimum = 1);
  BANYAN_OPTION(std::optional<std::int64_t>, rows, "", .minimum = 1);
};
BOOST_DESCRIBE_STRUCT(TerminalInput, (NamedTerminal), (text, columns, rows));

TextOnly type_in_terminal(Request& request, const TerminalInput& given) {
  const auto terminal = request.services().terminals.with_id(given.id);
  if (given.columns && given.rows) terminal->resize({*given.columns, *given.rows});
  terminal->type(given.text);
  return {};
}

TextOnly close_terminal(Request& request, const NamedTerminal& given) {
  request.services().terminals.close(given.id);
  return {};
}

}  // namespace

Operations terminal_operations() {
  return {
      {.name = "terminal.open",
       .door = Door::internal,
       .effect = Effect::executes,
       .summary = "Start a shell or another program in a direction's sandbox",
       .handler = handler_of<open_terminal>},
      {.name = "terminal.list",
       .door = Door::internal,
       .summary = "List a direction's terminals",
       .handler = handler_of<list_terminals>},
      {.name = "terminal.follow",
       .door = Door::internal,
       .summary = "Send a terminal's output so far, and then the rest, as events in base64",
       .handler = handler_of<follow_terminal>},
      // It changes nothing of Banyan's, and a page must not read everything again for each key.
      {.name = "terminal.type",
       .door = Door::internal,
       .summary = "Give a terminal input, or its new size",
       .handler = handler_of<type_in_terminal>},
      {.name = "terminal.close",
       .door = Door::internal,
       .effect = Effect::discards,
       .summary = "Hang a terminal up",
       .handler = handler_of<close_terminal>},
  };
}

}  // namespace banyan
