#include "cli/chat_view.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/mapped.h"
#include "base/text.h"
#include "cli/edit_view.h"

namespace banyan {
namespace {

constexpr std::size_t shown_diff_lines = 60;
constexpr std::size_t shown_output_lines = 5;
constexpr std::size_t shown_failure_lines = 12;

std::size_t text_columns() { return Screen::columns(STDERR_FILENO); }

/// Some agents wrap a command's output in a Markdown code fence.
std::string_view unfenced(std::string_view output) {
  const std::string_view text = trim(output);
  const std::size_t body = text.find('\n');
  if (!text.starts_with("```") || !text.ends_with("\n```")) return text;
  return text.substr(body, text.rfind('\n') - body);
}

/// The arguments of a call as lines of "name: value", or its command as it is.
std::string readable_input(const ToolCall& call) {
  json::error_code is_a_command;
  const json::value arguments = json::parse(call.input, is_a_command);
  if (call.kind == "execute" || !arguments.is_object()) return call.input;
  std::string text;
  for (const auto& [name, value] : arguments.get_object()) {
    const std::string shown = value.is_string() ? std::string(value.get_string()) : json::serialize(value);
    text += fmt::format("{}:{}{}\n", std::string_view(name), shown.find('\n') == std::string::npos ? ' ' : '\n', shown);
  }
  return text;
}

}  // namespace

std::string headline(std::string_view text, std::size_t limit) {
  const std::string_view start = utf8_prefix(text.substr(0, text.find('\n')), limit);
  return fmt::format("{}{}", start, start.size() < trim(text).size() ? "…" : "");
}

std::string ChatView::title_of(const ToolCall& call) const {
  // Some agents title a call with nothing but a path.
  const bool lacks_verb = call.title.empty() || (call.kind != "execute" && call.title.find_first_of("./") == 0);
  std::string title = lacks_verb ? std::string(trim(call.kind + ' ' + call.title)) : call.title;
  if (call.kind == "execute" || !screen_.has_keyboard()) return title;
  for (const auto& [path, name] : roots_) boost::replace_first(title, ' ' + path, ' ' + name + ':');
  return title;
}

void ChatView::show_last_output() {
  if (last_output_.empty()) return say("No command has printed anything.");
  show_indented(last_output_, SIZE_MAX, Style::plain);
}

void ChatView::show(const Event& event) {
  // JSON has its C0 controls escaped already, and a parser would not take the escapes that `printable` adds.
  if (json_) return screen_.write(STDOUT_FILENO, public_json(json_of(event)) + '\n');
  switch (event.type) {
    case EventType::prompt:
      calls_.clear();
      [[fallthrough]];
    case EventType::steer:
      return show_prompt(event);
    case EventType::text:
    case EventType::thought:
      return show_words(event);
    case EventType::tool_call:
      return show_tool_call(event.tool);
    case EventType::plan:
      return show_plan(event.plan);
    case EventType::question:
      calls_[event.call].input = true;  // The question says the same.
      [[fallthrough]];
    case EventType::permission_request:
      return;  // Shown by whoever asks, if it still waits by then.
    case EventType::permission_answer:
    case EventType::question_answer:
      return show_answer(event);
    case EventType::rewind:
    case EventType::notice:
    case EventType::turn_end:
      return show_remark(event);
  }
}

void ChatView::show_words(const Event& event) {
  const bool thought = event.type == EventType::thought;
  if (!screen_.has_keyboard()) {
    if (!thought || isatty(STDERR_FILENO) == 1)
      screen_.write(thought ? STDERR_FILENO : STDOUT_FILENO, printable(event.text));
    return;
  }
  if (const Passage kind = thought ? Passage::thought : Passage::words; streaming_ != kind) {
    finish_words();
    streaming_ = kind;
  }
  unsettled_.reset();
  print_words(words_.add(event.text, text_columns()));
}

StyledLines ChatView::as_printed(const StyledLines& words) const {
  if (streaming_ != Passage::thought) return words;
  return mapped(words,
                [](const StyledLine& line) { return StyledLine(line.encoded(false), Style::dim | Style::italic); });
}

void ChatView::print_words(const StyledLines& lines) {
  if (lines.empty()) return;
  begin(streaming_);
  screen_.print(STDOUT_FILENO, as_printed(lines));
}

const StyledLines& ChatView::unsettled() {
  if (unsettled_) return *unsettled_;
  StyledLines lines = as_printed(words_.preview());
  if (!lines.empty() && passage_ != streaming_ && passage_ != Passage::none) lines.emplace(lines.begin());
  return unsettled_.emplace(std::move(lines));
}

void ChatView::finish_words() {
  print_words(words_.finish());
  unsettled_.reset();
  streaming_ = Passage::none;
  screen_.end_line();
}

void ChatView::begin(Passage passage) {
  const Passage before = std::exchange(passage_, passage);
  if (screen_.has_keyboard() && before != Passage::none && before != passage) screen_.print(STDERR_FILENO, {{}});
  unsettled_.reset();
}

void ChatView::print_in(Passage passage, const StyledLines& lines) {
  if (lines.empty()) return;
  finish_words();
  begin(passage);
  screen_.print(STDERR_FILENO, lines);
}

void ChatView::print(const StyledLines& lines) {
  // The agent's words go on below, so that a command during a turn cuts no list or table in two.
  begin(Passage::remark);
  screen_.print(STDERR_FILENO, lines);
}

void ChatView::say(std::string_view text, Style style) {
  if (!text.empty()) print(hanging({}, styled_lines(text, style), text_columns()));
}

void ChatView::show_prompt(const Event& event) {
  finish_words();
  if (event.resumed) return print_in(Passage::prompt, styled_lines(event.text, Style::dim));
  if (!prompts_shown_) return;
  StyledLines text = styled_lines(event.text, Style::bold);
  if (!event.images.empty()) text.emplace_back("with " + counted(event.images.size(), "image"), Style::dim);
  begin(Passage::prompt);
  if (!screen_.has_keyboard()) screen_.print(STDOUT_FILENO, {{}});
  const StyledLine lead(event.type == EventType::steer ? "» " : "> ", Style::cyan);
  screen_.print(STDOUT_FILENO, hanging(lead, text, Screen::columns(STDOUT_FILENO)));
}

void ChatView::show_answer(const Event& event) {
  if (event.type == EventType::permission_answer && event.request.empty()) return show_remark(event);
  const bool agreed = event.outcome == EventOutcome::allowed;
  std::string answer = event.type == EventType::question_answer ? event.text : event.option;
  if (answer.empty() && event.outcome) answer = word_of(*event.outcome);
  if (!event.reason.empty()) answer += ": " + event.reason;
  const StyledLine lead(agreed ? "  ✓ " : "  ✗ ", agreed ? Style::green : Style::red);
  print_in(Passage::work, hanging(lead, styled_lines(answer, Style::dim), text_columns()));
  if (event.type == EventType::permission_answer) show_remark(event);
  // Its failure would only say the same again.
  if (event.outcome == EventOutcome::rejected) calls_[event.tool.id].end = true;
}

void ChatView::show_remark(const Event& event) {
  if (event.type == EventType::turn_end || !event.text.empty()) finish_words();
  if (event.changes) say(event.changes->text, Style::dim);
  if (event.text.empty()) return;
  const bool failed = event.outcome == EventOutcome::failed;
  say(failed ? "error: " + event.text : event.text, failed ? Style::red : Style::yellow);
  if (!event.hint.empty()) say("hint: " + event.hint);
}

void ChatView::show_tool_call(const ToolCall& call) {
  // A call is often announced under a stand-in title while the model is still writing its arguments.
  if (call.status == "pending" && call.input.empty()) return;
  ShownCall& shown = calls_[call.id];
  if (std::exchange(shown.title, title_of(call)) != title_of(call) && !shown.end) {
    print_in(Passage::work, hanging({"• ", Style::cyan}, {{headline(shown.title), Style::bold}}, text_columns()));
  }
  if (!call.finished() || std::exchange(shown.end, true)) return;
  // The title of an MCP call is only the tool's name, which does not say what was touched.
  if (call.kind == "other" && !shown.input) show_indented(call.input, 1, Style::dim);
  if (call.status == "failed") {
    show_indented("failed: " + headline(shown.title), 1, Style::red);
  } else if (!shown.diffs) {
    for (const FileDiff& diff : call.diffs) {
      print_in(Passage::work, EditInFile{diff, read_(diff.path), true}.lines(text_columns(), shown_diff_lines));
    }
  }
  if (call.status != "failed" && call.kind != "execute") return;
  last_output_ = unfenced(call.output);
  show_indented(last_output_, call.status == "failed" ? shown_failure_lines : shown_output_lines, Style::dim);
}

void ChatView::show_request(const Event& request) {
  const ToolCall& call = request.tool;
  const bool question = request.type == EventType::question;
  const bool is_script = call.kind == "execute" && call.title.find('\n') != std::string::npos;
  std::string title = question ? "Question: " + request.text : "Permission needed: " + title_of(call);
  if (is_script && !question) title = "Permission needed: run these commands";
  print_in(Passage::work, hanging({}, styled_lines(title, Style::yellow), text_columns()));
  if (question) return;
  // A plan that the agent wants to begin on.
  if (call.kind == "switch_mode" && !call.output.empty()) {
    show_words({.type = EventType::text, .text = call.output + '\n'});
    finish_words();
  } else if (is_script && call.input.empty()) {
    show_indented(call.title, SIZE_MAX, Style::plain);
  } else if (call.diffs.empty() && (is_script || call.input != call.title)) {
    show_indented(readable_input(call), SIZE_MAX, Style::plain);
  }
  for (const FileDiff& diff : call.diffs)
    print_in(Passage::work, EditInFile{diff, read_(diff.path)}.lines(text_columns()));
  calls_[call.id] = {.title = title_of(call), .input = true, .diffs = !call.diffs.empty()};
}

void ChatView::show_plan(const std::vector<PlanEntry>& plan) {
  if (plan.empty()) return;
  StyledLines lines{StyledLine("Plan", Style::bold)};
  for (const PlanEntry& entry : plan) {
    std::pair look{"  [ ] ", Style::plain};
    if (entry.status == "completed") look = {"  [x] ", Style::dim};
    if (entry.status == "in_progress") look = {"  [>] ", Style::cyan};
    append_lines(lines, hanging({look.first, look.second}, styled_lines(entry.text, look.second), text_columns()));
  }
  print_in(Passage::work, lines);
}

void ChatView::show_indented(std::string_view text, std::size_t line_limit, Style style) {
  const auto source = split(trim(text), '\n');
  StyledLines lines;
  for (std::size_t i = 0; i < source.size(); ++i) {
    // What a command has found comes at its end.
    if (i == 1 && source.size() > line_limit) {
      const std::size_t left_out = source.size() - line_limit;
      lines.emplace_back(
          fmt::format("  … {}{}", counted(left_out, "more line"), screen_.has_keyboard() ? ", in /output" : ""),
          Style::dim);
      i += left_out - 1;
      continue;
    }
    const StyledLine line("  " + (line_limit == SIZE_MAX ? std::string(source[i]) : headline(source[i])), style);
    lines.push_back(line_limit == SIZE_MAX ? line : line.cut(text_columns()));
  }
  print_in(Passage::work, lines);
}

}  // namespace banyan
