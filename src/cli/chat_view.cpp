#include "cli/chat_view.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <limits>

#include "base/line_diff.h"
#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t unlimited_lines = std::numeric_limits<std::size_t>::max();
constexpr std::size_t shown_diff_lines = 60;
constexpr std::size_t shown_output_lines = 5;
constexpr std::size_t diff_context_lines = 2;

/// Some agents wrap a command's output in a Markdown code fence.
std::string_view unfenced(std::string_view output) {
  const std::string_view text = trim(output);
  const std::size_t body = text.find('\n');
  if (!text.starts_with("```") || !text.ends_with("\n```")) return text;
  return text.substr(body, text.rfind('\n') - body);
}

/// Some agents title a call with nothing but a path.
std::string title_of(const ToolCall& call) {
  const bool lacks_verb = call.title.empty() || (call.kind != "execute" && call.title.find_first_of("./") == 0);
  return lacks_verb ? std::string(trim(call.kind + ' ' + call.title)) : call.title;
}

}  // namespace

std::string headline(std::string_view text, std::size_t limit) {
  const std::string_view start = utf8_prefix(text.substr(0, text.find('\n')), limit);
  return fmt::format("{}{}", start, start.size() < trim(text).size() ? "…" : "");
}

ChatView::ChatView(bool json, const Environment& env)
    : json_(json),
      on_terminal_(isatty(STDERR_FILENO) == 1),
      coloured_(on_terminal_ && variable(env, "NO_COLOR").empty() && variable(env, "TERM") != "dumb") {}

void ChatView::show(const Event& event) {
  if (json_) return write(STDOUT_FILENO, public_json(json_of(event)) + '\n', Style::plain);
  switch (event.type) {
    case EventType::prompt:
      calls_.clear();
      end_line();
      if (prompts_shown_) write(STDOUT_FILENO, fmt::format("\n> {}\n", event.text), Style::plain);
      break;
    case EventType::text:
      write(STDOUT_FILENO, event.text, Style::plain);
      break;
    case EventType::thought:
      if (on_terminal_) write(STDERR_FILENO, event.text, Style::dim);
      break;
    case EventType::tool_call:
      show_tool_call(event.tool);
      break;
    case EventType::plan:
      show_plan(event.plan);
      break;
    case EventType::permission_request:
      break;  // Shown by whoever asks, if it still waits by then.
    case EventType::permission_answer:
    case EventType::notice:
    case EventType::steer:
    case EventType::rewind:
    case EventType::turn_end:
      show_remark(event);
      break;
  }
}

void ChatView::show_remark(const Event& event) {
  if (event.type == EventType::turn_end) end_line();
  if (event.changes && !event.changes->text.empty()) say(event.changes->text, Style::dim);
  if (event.text.empty()) return;
  const bool failed = event.outcome == EventOutcome::failed;
  say(failed ? "error: " + event.text : event.text, failed ? Style::red : Style::yellow);
  if (!event.hint.empty()) say("hint: " + event.hint);
}

void ChatView::show_tool_call(const ToolCall& call) {
  // A call is often announced under a stand-in title while the model is still writing its arguments.
  if (call.status == "pending" && call.input.empty()) return;
  ShownCall& shown = calls_[call.id];
  if (std::exchange(shown.title, title_of(call)) != title_of(call)) say("• " + headline(shown.title), Style::bold);
  if (!call.finished() || std::exchange(shown.end, true)) return;
  // The title of an MCP call is only the tool's name, which does not say what was touched.
  if (call.kind == "other" && !shown.input) show_indented(call.input, 1, Style::dim);
  if (call.status == "failed") {
    say("  failed: " + headline(shown.title), Style::red);
  } else if (!shown.diffs) {
    for (const auto& diff : call.diffs) show_diff(diff, shown_diff_lines);
  }
  if (call.status == "failed" || call.kind == "execute")
    show_indented(unfenced(call.output), shown_output_lines, Style::dim);
}

void ChatView::show_request(const Event& request) {
  const ToolCall& call = request.tool;
  say("Permission needed: " + title_of(call), Style::yellow);
  if (call.diffs.empty() && call.input != call.title) show_indented(call.input, unlimited_lines, Style::plain);
  for (const auto& diff : call.diffs) show_diff(diff, unlimited_lines);
  calls_[call.id] = {.title = title_of(call), .input = true, .diffs = !call.diffs.empty()};
}

void ChatView::show_diff(const FileDiff& diff, std::size_t line_limit) {
  say(fmt::format("  {}{}", diff.path, diff.too_large ? " (too large to show)" : ""), Style::bold);
  const auto lines = diff_lines(diff.old_text, diff.new_text, diff_context_lines);
  for (std::size_t i = 0; i < std::min(lines.size(), line_limit); ++i) {
    const std::string text = line_limit == unlimited_lines ? std::string(lines[i].text) : headline(lines[i].text);
    if (lines[i].kind == DiffLine::Kind::same) say("   " + text);
    if (lines[i].kind == DiffLine::Kind::removed) say("  -" + text, Style::red);
    if (lines[i].kind == DiffLine::Kind::added) say("  +" + text, Style::green);
    if (lines[i].kind == DiffLine::Kind::gap) say("  …", Style::dim);
  }
  if (lines.size() > line_limit) say("  … " + counted(lines.size() - line_limit, "more line"), Style::dim);
}

void ChatView::show_plan(const std::vector<PlanEntry>& plan) {
  if (!plan.empty()) say("Plan", Style::bold);
  for (const auto& entry : plan) {
    const char* mark = " ";
    if (entry.status == "completed") mark = "x";
    if (entry.status == "in_progress") mark = ">";
    say(fmt::format("  [{}] {}", mark, entry.text));
  }
}

void ChatView::show_indented(std::string_view text, std::size_t line_limit, Style style) {
  const auto lines = split(trim(text), '\n');
  for (std::size_t i = 0; i < std::min(lines.size(), line_limit); ++i) {
    say(fmt::format("  {}", line_limit == unlimited_lines ? std::string(lines[i]) : headline(lines[i])), style);
  }
  if (lines.size() > line_limit) say("  … " + counted(lines.size() - line_limit, "more line"), Style::dim);
}

void ChatView::say(std::string_view text, Style style) {
  end_line();
  write(STDERR_FILENO, fmt::format("{}{}", text, text.ends_with('\n') ? "" : "\n"), style);
}

void ChatView::ask(std::string_view question) {
  if (question_last_) return;
  end_line();
  write(STDERR_FILENO, question, Style::bold);
  question_last_ = true;
}

void ChatView::answered() {
  open_line_ = -1;
  question_last_ = false;
}

void ChatView::end_line() {
  question_last_ = false;
  if (open_line_ >= 0) write_all(std::exchange(open_line_, -1), "\n");
}

void ChatView::write(int fd, std::string_view text, Style style) {
  if (text.empty()) return;
  if (open_line_ != fd || question_last_) end_line();
  constexpr std::array colour_codes{0, 2, 1, 31, 32, 33};
  // JSON has its C0 controls escaped already, and a parser would not take the escapes that `printable` adds.
  std::string shown = json_ && fd == STDOUT_FILENO ? std::string(text) : printable(text);
  if (coloured_ && style != Style::plain) {
    shown = fmt::format("\033[{}m{}\033[0m", colour_codes.at(static_cast<std::size_t>(style)), shown);
  }
  write_all(fd, shown);
  open_line_ = text.ends_with('\n') ? -1 : fd;
}

}  // namespace banyan
