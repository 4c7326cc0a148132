#include "checks/failure_parser.h"

#include <re2/re2.h>

#include <utility>

#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t longest_parsed_line = 4000;
constexpr std::size_t longest_failure_text = 400;
constexpr std::size_t most_failure_details = 8;
constexpr std::size_t most_failure_frames = 32;

struct OutputPatterns {
  // gcc, clang, go, mypy, GoogleTest and assert(), perhaps after the program's name; then tsc.
  RE2 located{R"(\s*(?:[\w.-]+: )?([^\s:][^:]*):(\d+)(?::(\d+))?(?::| -)\s*(\S.*))"};
  RE2 parenthesized{R"(([^\s(][^:]*)\((\d+),(\d+)\): (.*))"};
  RE2 aside{R"((?:note:|required (?:from|by) [^h]|in (?:'|‘|constexpr|expansion)|In instantiation).*)"};
  RE2 cmake{R"(CMake (Error|Warning)[^:]* at ([^:]+):(\d+).*)"};
  RE2 eslint{R"(\s+(\d+):(\d+)\s+(error|warning)\s+(.*))"};

  RE2 entering{R"(\S+: Entering directory [`'](.*)')"};
  RE2 leaving{R"(\S+: Leaving directory .*)"};
  RE2 test_name{R"(\s*(?:--- FAIL: |\[ RUN +\] )(\S+).*)"};
  RE2 go_package{R"(FAIL\t(\S+).*)"};

  RE2 rustc_heading{R"((?:error|warning)(?:\[[\w-]+\])?: .*|[A-Z]+\d+ .*)"};  // ruff prints the same form
  RE2 rustc_place{R"(\s*--> (.+):(\d+):(\d+))"};
  RE2 rustc_label{R"(\s*\|[\s|_-]*\^+[-^]* (.+))"};
  RE2 panic{R"(thread '(.*?)'(?: \(\d+\))? panicked at (.*))"};
  RE2 panic_place{R"((.+):(\d+):(\d+):)"};
  RE2 old_panic_end{R"((.*)', (.+):(\d+):(\d+))"};

  RE2 tap_title{R"(\s*not ok \d+ - (.*))"};
  RE2 tap_key{R"(\s*(duration_ms|type|location|failureType|error|code|name|expected|actual|operator|stack):\s*(.*))"};
  RE2 test_place{R"(\s*(?:location: '|test at )(.+):(\d+):(\d+)'?)"};
  // Node, Jest, Vitest and Mocha.
  RE2 test_title{R"((?:\s*✖|  ●| FAIL |  \d+\)) (.+?)(?: \([\d.]+ms\))?)"};
  RE2 harmless_title{R"(Console|.* # (?i:TODO|SKIP)\b.*)"};
  RE2 script_file{R"(.+\.[cm]?[jt]sx?)"};
  RE2 suite{R"( ?FAIL +(\S+\.[cm]?[jt]sx?)(?: \([\d.]+ m?s\)|( [>[] .*))?)"};
  RE2 throw_place{R"(((?:file://|node:internal)?/[^:]+):(\d+))"};
  RE2 sanitizer{R"((?:==\d+==ERROR|WARNING): (\w+Sanitizer: .*?)(?: on (?:unknown )?address .*| \(pid=\d+\))?)"};
  RE2 sanitizer_frame{R"(\s+#\d+ .* ([^\s:]+):(\d+)(?::(\d+))?(?: \(.*\))?)"};
  RE2 thrown{R"((?:\w*Error\b[^:]*|panic): .*)"};
  RE2 frame_in_brackets{R"(.*\(((?:file://)?[^:()]+):(\d+):(\d+)\)(?: \{)?)"};
  RE2 frame{R"(\s+(?:at |❯ (?:\S+ )?)?(?:async )?((?:file://)?[^:]+):(\d+)(?::(\d+))?(?: \+0x\w+| \{)?)"};

  RE2 pytest_title{R"(_+ (.*[^_ ].*) _+)"};
  RE2 pytest_start_error{R"((\w+ while loading conftest) '.*)"};
  RE2 pytest_frame{R"(([^\s:>][^:]*\.py):(\d+):(?: .*)?)"};
  RE2 python_frame{R"re((?:E)?\s+File "(.+)", line (\d+).*)re"};
};

const OutputPatterns& output_patterns() {
  static const OutputPatterns patterns;
  return patterns;
}

std::string failure_text(std::string_view text) {
  const std::string_view shown = utf8_prefix(trim(text), longest_failure_text);
  return std::string(shown) + (shown.size() < trim(text).size() ? "…" : "");
}

}  // namespace

std::string without_escapes(std::string text) {
  static const RE2 escape(R"(\x1b(?:\[[0-9;?]*[A-Za-z]|\]8;[^\x07\x1b]*(?:\x07|\x1b\\)))");
  if (text.find('\x1b') != std::string::npos) RE2::GlobalReplace(&text, escape, "");
  return text;
}

void FailureParser::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t end = bytes.find('\n');
    partial_line_ += bytes.substr(0, std::min(end, longest_parsed_line - partial_line_.size()));
    if (end == std::string_view::npos) return;
    bytes.remove_prefix(end + 1);
    if (partial_line_.ends_with('\r')) partial_line_.pop_back();
    take_line(without_escapes(valid_utf8(std::exchange(partial_line_, {}))));
  }
}

std::vector<PrintedFailure> FailureParser::finish() {
  append("\n");
  close();
  return std::move(failures_);
}

void FailureParser::take_line(const std::string& line) {
  in_tap_ = in_tap_ || line.starts_with("TAP version ");
  // TAP passes on what a test file printed as comments.
  if (in_tap_ && line.starts_with("# ") && !line.starts_with("# Subtest: ") && !line.starts_with("# #")) {
    take_line(line.substr(2));
    return;
  }
  if (follow_context(line) || open_block(line) || continue_block(line) || take_located_line(line)) return;
  const bool is_noise = trim(line).starts_with("at ") || line.starts_with("Node.js v") || line.starts_with("# ") ||
                        current_.message.starts_with("panic: ");
  if (block_ == Block::stack && current_.places.empty() && !is_noise) add_detail(line);
  if (line.starts_with('/')) eslint_file_ = line;
}

bool FailureParser::follow_context(const std::string& line) {
  const OutputPatterns& is = output_patterns();
  std::string name;
  std::string test;
  PrintedPlace place;
  if (RE2::FullMatch(line, is.entering, &name)) {
    if (directories_.size() < most_failure_frames) directories_.push_back(name);
  } else if (RE2::FullMatch(line, is.leaving)) {
    if (!directories_.empty()) directories_.pop_back();
  } else if (RE2::FullMatch(line, is.test_name, &name)) {
    close();
    test_name_ = name;
  } else if (RE2::FullMatch(line, is.go_package, &name)) {
    close();
    test_name_.clear();
    for (; package_start_ < failures_.size(); ++package_start_) failures_[package_start_].go_package = name;
  } else if (RE2::FullMatch(line, is.test_place, &place.path, &place.line, &place.column)) {
    if (block_ != Block::tap) close();
    test_place_ = place;
  } else if (RE2::FullMatch(line, is.suite, &name, &test)) {
    close();
    suite_file_ = name;
    return test.empty();  // Vitest names the test on the same line.
  } else if (RE2::FullMatch(line, is.throw_place, &place.path, &place.line)) {
    throw_place_ = place;
  } else if (line.starts_with("[  FAILED") || line.starts_with("[       OK")) {
    close();
    test_name_.clear();
  } else {
    return false;
  }
  return true;
}

bool FailureParser::open_block(const std::string& line) {
  const OutputPatterns& is = output_patterns();
  std::string title;
  std::string rest;
  PrintedPlace place;
  // The error beneath a test's name belongs to that test.
  const bool awaits_error =
      block_ == Block::stack && (current_.places.empty() || harmless_) && throw_place_.path.empty();
  const bool is_pytest_title =
      RE2::FullMatch(line, is.pytest_title, &title) || RE2::FullMatch(line, is.pytest_start_error, &title);
  if (!is_pytest_title && (block_ == Block::pytest || block_ == Block::traceback)) return false;
  if (is_pytest_title) {
    open(Block::pytest, title);
  } else if (RE2::FullMatch(line, is.tap_title, &title)) {
    open_test(Block::tap, title);
  } else if (RE2::FullMatch(line, is.test_title, &title)) {
    open_test(Block::stack, title);
  } else if (RE2::FullMatch(line, is.sanitizer, &title)) {
    open(Block::stack, title);
  } else if (RE2::FullMatch(line, is.thrown) && !awaits_error) {
    place = std::exchange(throw_place_, {});
    open(Block::stack, line);
    thrown_ = true;
    if (!place.path.empty()) add_outer_frame(place);
  } else if (RE2::FullMatch(line, is.rustc_heading)) {
    open(Block::rustc, line);
  } else if (RE2::FullMatch(line, is.panic, &title, &rest)) {
    if (rest.starts_with('\'')) {
      open(Block::old_panic, title + " panicked");
      return continue_block(rest.substr(1));
    }
    if (!RE2::FullMatch(rest, is.panic_place, &place.path, &place.line, &place.column)) return false;
    open(Block::details, title + " panicked", {place});
  } else if (RE2::FullMatch(line, is.cmake, &title, &place.path, &place.line)) {
    open(Block::details, title == "Error" ? "error" : "warning", {place});
  } else if (RE2::FullMatch(line, is.python_frame, &place.path, &place.line)) {
    open(Block::traceback, "error", {place});
  } else {
    return false;
  }
  return true;
}

void FailureParser::open_test(Block block, const std::string& title) {
  const OutputPatterns& is = output_patterns();
  // Node reports a test file that does not load under its path, and the cause only in what the file printed before.
  if (thrown_ && RE2::FullMatch(title, is.script_file)) {
    current_.places.push_back({title, 1});
    if (explained_files_.size() < failure_limit) explained_files_.insert(title);
  }
  open(block, title);
  harmless_ = explained_files_.contains(title) || RE2::FullMatch(title, is.harmless_title);
  if (test_place_.path.empty()) test_place_ = {suite_file_, 1};
}

bool FailureParser::continue_block(const std::string& line) {
  std::string text;
  PrintedPlace place;
  switch (block_) {
    case Block::none:
      return false;
    case Block::details:
      if (take_located_line(line)) return true;
      if (trim(line).empty() || line.starts_with("note: ") || line.starts_with("FAIL")) {
        close();
      } else {
        add_detail(line);
      }
      return true;
    case Block::old_panic:
      if (RE2::FullMatch(line, output_patterns().old_panic_end, &text, &place.path, &place.line, &place.column)) {
        add_detail(text);
        add_outer_frame(place);
        close();
      } else {
        add_detail(line);
      }
      return true;
    case Block::rustc:
      return continue_rustc(line);
    case Block::stack:
    case Block::tap:
      return continue_stack(line);
    case Block::pytest:
    case Block::traceback:
      return continue_python(line);
  }
  return false;
}

bool FailureParser::continue_rustc(const std::string& line) {
  const OutputPatterns& is = output_patterns();
  PrintedPlace place;
  std::string label;
  if (RE2::FullMatch(line, is.rustc_place, &place.path, &place.line, &place.column)) {
    add_outer_frame(place);
  } else if (current_.places.empty() || line.empty()) {
    close();
    return false;
  } else if (RE2::FullMatch(line, is.rustc_label, &label)) {
    add_detail(label);
  }
  return true;
}

bool FailureParser::continue_stack(const std::string& line) {
  const OutputPatterns& is = output_patterns();
  PrintedPlace place;
  std::string column;
  std::string key;
  std::string value;
  if (RE2::FullMatch(line, is.sanitizer_frame, &place.path, &place.line, &column) ||
      RE2::FullMatch(line, is.frame_in_brackets, &place.path, &place.line, &column) ||
      RE2::FullMatch(line, is.frame, &place.path, &place.line, &column)) {
    place.column = leading_number(column);
    add_outer_frame(place);
    return true;
  }
  if (block_ != Block::tap) return false;
  if (trim(line) == "...") {
    close();
  } else if (RE2::FullMatch(line, is.tap_key, &key, &value)) {
    in_details_ = key == "error";
    if (in_details_ && value != "|-") add_detail(value);
    if (value == "'subtestsFailed'") test_place_ = {};  // Each of them is reported itself.
  } else if (in_details_) {
    add_detail(line);
  }
  return true;
}

bool FailureParser::continue_python(const std::string& line) {
  const OutputPatterns& is = output_patterns();
  PrintedPlace place;
  if (RE2::FullMatch(line, is.python_frame, &place.path, &place.line) ||
      (block_ == Block::pytest && RE2::FullMatch(line, is.pytest_frame, &place.path, &place.line))) {
    add_inner_frame(place);
  } else if (block_ == Block::traceback) {
    if (line.starts_with(' ')) return true;
    if (!line.empty()) current_.message = failure_text(line);
    close();
  } else if (line.starts_with("E ")) {
    add_detail(line.substr(1));
  } else if (line.starts_with("===") || line.starts_with("---")) {
    close();
  }
  return true;
}

bool FailureParser::take_located_line(const std::string& line) {
  const OutputPatterns& is = output_patterns();
  PrintedPlace place;
  std::string column;
  std::string message;
  std::string severity;
  if (!eslint_file_.empty() && RE2::FullMatch(line, is.eslint, &place.line, &place.column, &severity, &message)) {
    place.path = eslint_file_;
    open(Block::none, severity + ": " + message, {place});
    return true;
  }
  if (!RE2::FullMatch(line, is.parenthesized, &place.path, &place.line, &column, &message) &&
      !RE2::FullMatch(line, is.located, &place.path, &place.line, &column, &message)) {
    return false;
  }
  // A time of day has the same form.
  if (place.path.find_first_of("./") == std::string::npos && !place.path.ends_with("akefile")) return false;
  if (RE2::FullMatch(message, is.aside)) return true;
  place.column = leading_number(column);
  const bool in_test = !test_name_.empty();
  open(in_test ? Block::details : Block::none, in_test ? test_name_ + ": " + message : message, {place});
  return true;
}

void FailureParser::open(Block block, std::string_view message, std::vector<PrintedPlace> places) {
  if (block_ != Block::none || !current_.places.empty()) close();
  block_ = block;
  throw_place_ = {};
  current_ = {.places = std::move(places), .message = failure_text(message)};
  if (!directories_.empty()) current_.directory = directories_.back();
}

void FailureParser::add_detail(std::string_view text) {
  if (trim(text).empty() || current_.details.size() > most_failure_details) return;
  current_.details.push_back(current_.details.size() < most_failure_details ? failure_text(text) : "…");
}

void FailureParser::add_outer_frame(PrintedPlace place) {
  if (current_.places.size() < most_failure_frames) current_.places.push_back(std::move(place));
}

void FailureParser::add_inner_frame(PrintedPlace place) {
  if (current_.places.size() == most_failure_frames) current_.places.erase(current_.places.begin());
  current_.places.insert(current_.places.begin(), std::move(place));
}

void FailureParser::close() {
  if (!test_place_.path.empty()) current_.places.push_back(std::exchange(test_place_, {}));
  block_ = Block::none;
  in_details_ = false;
  thrown_ = false;
  PrintedFailure failure = std::exchange(current_, {});
  if (std::exchange(harmless_, false) || failure.places.empty()) return;
  if ((failure.is_warning() ? warning_count_ : failures_.size() - warning_count_) >= failure_limit) {
    reached_limit_ = true;
    return;
  }
  if (failure.is_warning()) ++warning_count_;
  failures_.push_back(std::move(failure));
}

}  // namespace banyan
