#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace banyan {

/// A place as a program printed it.
struct PrintedPlace {
  std::string path;
  std::int64_t line = 0;
  std::int64_t column = 0;
};

struct PrintedFailure {
  std::vector<PrintedPlace> places;  // the most telling first: of a stack, the innermost frame
  std::string message;
  std::vector<std::string> details;
  std::string directory;   // that make or ninja had entered
  std::string go_package;  // whose tests name their files without a directory

  bool is_warning() const { return message.starts_with("warning"); }
};

/// Picks failures out of the output of compilers, linters and test runners as it arrives, in bounded memory.
/// It reads no files, so some of what it takes for a path is none.
class FailureParser {
 public:
  static constexpr std::size_t failure_limit = 5000;  // of warnings, and of the others

  void append(std::string_view bytes);
  std::vector<PrintedFailure> finish();

  bool reached_limit() const { return reached_limit_; }

 private:
  /// What the lines that follow belong to.
  enum class Block { none, details, rustc, old_panic, stack, tap, pytest, traceback };

  void take_line(const std::string& line);
  bool follow_context(const std::string& line);
  bool open_block(const std::string& line);
  void open_test(Block block, const std::string& title);
  bool continue_block(const std::string& line);
  bool continue_rustc(const std::string& line);
  bool continue_stack(const std::string& line);
  bool continue_python(const std::string& line);
  bool take_located_line(const std::string& line);

  void open(Block block, std::string_view message, std::vector<PrintedPlace> places = {});
  void add_detail(std::string_view text);
  void add_outer_frame(PrintedPlace place);
  void add_inner_frame(PrintedPlace place);
  void close();

  std::string partial_line_;
  Block block_ = Block::none;
  PrintedFailure current_;
  PrintedPlace test_place_;   // where a Node test is declared, for a failure without a useful stack
  PrintedPlace throw_place_;  // which Node prints above an uncaught error
  bool in_details_ = false;
  bool in_tap_ = false;
  bool thrown_ = false;    // the block began with an error, not with a test's name
  bool harmless_ = false;  // the block looks like a failure and is none
  std::string suite_file_;
  std::set<std::string> explained_files_;  // test files whose uncaught error has been listed
  std::string test_name_;
  std::string eslint_file_;
  std::vector<std::string> directories_;
  std::vector<PrintedFailure> failures_;
  std::size_t package_start_ = 0;
  std::size_t warning_count_ = 0;
  bool reached_limit_ = false;
};

/// Without the escape sequences of a terminal.
std::string without_escapes(std::string text);

}  // namespace banyan
