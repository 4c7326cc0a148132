// `banyan reference`: every command and tool, from their declarations.
#include <fmt/format.h>

#include "api/arguments.h"
#include "api/command_words.h"
#include "base/version.h"
#include "cli/commands.h"
#include "cli/help.h"

namespace banyan {
namespace {

constexpr std::string_view introduction =
    "Banyan puts a coding agent to work across several repositories at once, inside a scope that the kernel enforces. "
    "Without a command it starts a chat, and `--version` prints its version. The exit status is 0 on success, 1 on a "
    "failure or a refusal, and 2 on wrong "
    "usage.";

/// How a format writes each part. Every `{}` takes escaped text.
struct Markup {
  std::string_view opening;  // takes the version
  std::string_view section;
  std::string_view entry;  // takes the usage and the summary
  std::string_view param;  // takes the form and the help
  std::string (*escape_code)(std::string_view);
  std::string (*escape_text)(std::string_view);
};

std::string as_typed(std::string_view text) { return std::string(text); }

std::string markdown_text(std::string_view text) {
  std::string escaped;
  bool in_code = false;
  for (const char letter : text) {
    in_code = in_code != (letter == '`');
    if (!in_code && std::string_view("*<[\\").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string roff_text(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    if (letter == '\\' || letter == '-') escaped += '\\';
    escaped += letter == '\\' ? 'e' : letter == '\n' ? ' ' : letter;
  }
  return escaped;
}

constexpr Markup markdown{"# Commands and tools\n\n`banyan reference` prints this page.\n",
                          "\n## {}\n\n",
                          "- `{}`: {}\n",
                          "  - `{}`: {}\n",
                          as_typed,
                          markdown_text};
constexpr Markup roff{
    ".TH BANYAN 1 \"\" \"banyan {}\"\n.nh\n.ad l\n.SH NAME\nbanyan \\- host a coding agent across several "
    "repositories\n"
    ".SH SYNOPSIS\n.B banyan\n[\\fIOPTION\\fR]... \\fICOMMAND\\fR [\\fIARGUMENT\\fR]...\n",
    ".SH \"{}\"\n",
    ".TP 4\n\\fB{}\\fR\n{}\n",
    ".RS 4\n.TP 4\n\\fI{}\\fR\n{}\n.RE\n",
    roff_text,
    roff_text};

std::string tool_argument_form(const Param& param) {
  constexpr std::array types{"string", "integer", "boolean", "list"};
  const std::string type = param.choices.empty() ? types.at(static_cast<std::size_t>(param.type))
                                                 : fmt::format("{}", fmt::join(param.choices, "|"));
  return fmt::format("{}{}: {}", param.name, param.required ? "" : "?", type);
}

std::string reference_in(const Markup& markup) {
  std::string text = fmt::format(fmt::runtime(markup.opening), version());
  const auto section = [&](std::string_view title) { text += fmt::format(fmt::runtime(markup.section), title); };
  const auto item = [&](std::string_view pattern, std::string_view code, std::string_view help) {
    text += fmt::format(fmt::runtime(pattern), markup.escape_code(code), markup.escape_text(help));
  };
  section("Description");
  text += markup.escape_text(introduction) + '\n';
  section("Options of every command");
  for (const Param& param : global_params()) item(markup.entry, param_form(param), param.help);
  section("Commands");
  for (const Operation* command : all_commands()) {
    if (command->door != Door::command) continue;
    item(markup.entry, usage_line(*command), command->summary);
    for (const Param& param : command->params()) item(markup.param, param_form(param), param.help);
  }
  section("Tools");
  for (const Operation& tool : all_operations()) {
    if (tool.door != Door::tool) continue;
    item(markup.entry, tool.name, tool.summary);
    for (const Param& param : tool.params()) item(markup.param, tool_argument_form(param), param.help);
  }
  section("Files and variables");
  item(markup.entry, "~/.config/banyan/config.toml", "Your settings. `banyan doctor` checks them");
  item(markup.entry, "~/.local/share/banyan", "Workspaces, transcripts, checkpoints and directions");
  item(markup.entry, "PREFIX/share/doc/banyan", "The manual, once Banyan is installed");
  item(markup.entry, "BANYAN_HOME", "Moves all of Banyan's files under one directory");
  return text;
}

int print_reference(const Invocation& invocation) {
  const std::string text = reference_in(arguments_from<ReferenceArguments>(invocation.arguments).man ? roff : markdown);
  return print_reply({text, json::object{{"text", text}}}, invocation.options);
}

}  // namespace

LocalCommand reference_command() { return {"reference", print_reference}; }

}  // namespace banyan
