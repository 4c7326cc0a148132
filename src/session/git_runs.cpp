#include "session/git_runs.h"

#include <fcntl.h>

#include "base/error.h"
#include "sandbox/caches.h"
#include "session/temporary_files.h"

namespace banyan {
namespace {

constexpr std::size_t largest_git_trace = 256 << 20;

std::vector<fs::path> git_traces_of(const SessionScope& session) {
  std::vector<fs::path> traces;
  for (const fs::path& directory : temporary_directories_of(session)) traces.push_back(git_trace_beside(directory));
  return traces;
}

}  // namespace

std::optional<std::vector<GitRun>> git_runs_of(const SessionScope& session) try {
  const std::vector<fs::path> traces = git_traces_of(session);
  if (!session.record().sandboxed || traces.empty()) return std::nullopt;
  std::string events;
  for (const fs::path& trace : traces) {
    const auto text = read_file(trace, largest_git_trace);
    if (!text) return std::nullopt;
    events += *text;
  }
  return parse_git_trace(events);
} catch (const Error&) {
  return std::nullopt;
}

void note_git_run(const SessionScope& session, Timestamp started) {
  for (const fs::path& trace : git_traces_of(session)) {
    if (entry_exists(trace)) write_all(open_file(trace, O_WRONLY | O_APPEND).get(), git_trace_of({started, now()}));
  }
}

}  // namespace banyan
