#include "api/tools/check_run.h"

#include <fmt/format.h>

#include "api/tools/shell_tools.h"
#include "api/tools/tool_paths.h"
#include "base/shell.h"
#include "base/text.h"
#include "sandbox/advice.h"

namespace banyan {
namespace {

constexpr std::size_t longest_check_command = 100'000;
constexpr std::size_t listed_failure_bytes = 12'000;
// The end of the output holds a summary at best, unless nothing else explains a failure.
constexpr std::size_t summary_tail_bytes = 600;
constexpr std::size_t unexplained_tail_bytes = 6000;
constexpr std::size_t most_tail_shares = 4;

struct CheckRun {
  ShellCommand::Report report;
  std::vector<Failure> failures;
  bool failures_left_out = false;
};

ShellRequest check_request(const CheckOrder& given, const CheckCommand& found) {
  ShellRequest shell{found.command, given.directory};
  for (const std::string& argument : given.arguments) shell.command += ' ' + shell_word(argument);
  if (shell.command.ends_with(" --")) shell.command.resize(shell.command.size() - 3);
  if (shell.command.size() > longest_check_command || shell.command.find('\0') != std::string::npos) {
    throw Error(ErrorKind::refused,
                fmt::format("the command holds a NUL or is over the limit of {}", human_size(longest_check_command)));
  }
  shell.timeout = checked_timeout(given.timeout);
  return shell;
}

CheckRun run_check(Request& request, ShellRequest shell, const fs::path& build_directory) {
  const auto parser = std::make_shared<FailureParser>();
  shell.on_output = [parser](std::string_view bytes) { parser->append(bytes); };
  CheckRun run{commands_to_run_in(request)->start(shell)->finish(request.stop()),
               place_failures(boundary_of(request), shell.cwd, build_directory, parser->finish()),
               parser->reached_limit()};
  if (run.report.succeeded()) return run;
  for (const auto& advice : suggest_grants(run.report.output, shell.cwd, request.session()->sandbox_policy())) {
    request.notice(advice);
  }
  return run;
}

std::string check_outcome(const CheckRun& run, const ShellRequest& shell) {
  if (run.report.succeeded()) return "Passed";
  if (run.report.ending == Ending::exited) return fmt::format("Failed with exit status {}", run.report.status);
  if (run.report.ending == Ending::stopped) return "Stopped";
  return fmt::format("Timed out after {} s (raise timeout)", shell.timeout->count());
}

/// Whole lines, where one fits.
std::string output_tail(const std::string& output, std::size_t limit) {
  const std::string plain = without_escapes(output);
  std::string_view tail = trim(plain);
  if (tail.size() <= limit) return std::string(tail);
  tail.remove_prefix(tail.size() - limit);
  if (const auto end = tail.find('\n'); end != std::string_view::npos) tail.remove_prefix(end + 1);
  return valid_utf8(tail);
}

/// Appends as many as fit.
std::vector<ShownFailure> list_failures(const std::vector<Failure>& failures, std::size_t limit, std::string& text) {
  std::vector<ShownFailure> listed;
  for (const Failure& failure : failures) {
    if (text.size() > limit) break;
    text += fmt::format("{}:{}{}: {}\n", failure.label, failure.line,
                        failure.column > 0 ? fmt::format(":{}", failure.column) : "", failure.message);
    for (const std::string& detail : failure.details) text += "    " + detail + '\n';
    listed.push_back({failure});
  }
  if (listed.size() < failures.size()) text += fmt::format("[Showing {} of {}.]\n", listed.size(), failures.size());
  return listed;
}

}  // namespace

CheckReport check_project(Request& request, const CheckOrder& given) {
  const CheckCommand found = check_command(boundary_of(request), given.directory, given.check);
  const ShellRequest shell = check_request(given, found);
  CheckRun run = run_check(request, shell, found.build_directory);
  // Tests that pass may print errors on purpose.
  if (given.check == Check::test && run.report.succeeded())
    std::erase_if(run.failures, std::not_fn(&Failure::is_warning));

  const auto warnings = static_cast<std::size_t>(std::ranges::count_if(run.failures, &Failure::is_warning));
  const std::size_t errors = run.failures.size() - warnings;
  std::string text = fmt::format("$ {}\n{}", utf8_prefix(shell.command, 1000), check_outcome(run, shell));
  if (errors > 0) text += ", " + counted(errors, "failure");
  if (warnings > 0) text += ", " + counted(warnings, "warning");
  if (run.failures_left_out) text += " and more that were not counted";
  text += fmt::format(". The command is from {}.\n", request.scope().label(given.directory / found.source));
  auto failures = list_failures(run.failures, listed_failure_bytes / given.among, text);
  const bool explained = run.report.succeeded() || (errors > 0 && run.report.ending == Ending::exited);
  const std::string tail = output_tail(run.report.output, (explained ? summary_tail_bytes : unexplained_tail_bytes) /
                                                              std::min(given.among, most_tail_shares));
  if (!tail.empty()) text += fmt::format("[The end of the output:]\n{}\n", tail);

  return {.command = shell.command,
          .source = found.source,
          .passed = run.report.succeeded(),
          .timed_out = run.report.ending == Ending::timed_out,
          .failures = std::move(failures),
          .total = run.failures.size(),
          .tail = tail,
          .exit_status = run.report.exit_status(),
          .text = std::move(text),
          .exit_code = run.report.succeeded() ? 0 : 1};
}

}  // namespace banyan
