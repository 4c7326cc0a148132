#include "git/trace.h"

#include <fmt/format.h>

#include <ctime>
#include <map>

#include "base/ids.h"
#include "base/text.h"

namespace banyan {
namespace {

/// None of the values that matter has an escape, and all come before the command's arguments.
std::string_view trace_field(std::string_view event, std::string_view name) {
  const std::string start = fmt::format(R"("{}":")", name);
  const std::size_t found = event.find(start);
  if (found == std::string_view::npos) return {};
  event.remove_prefix(found + start.size());
  return event.substr(0, event.find('"'));
}

}  // namespace

std::vector<GitRun> parse_git_trace(std::string_view events) {
  std::map<std::string_view, GitRun> by_process;
  for (const std::string_view event : split(events, '\n')) {
    const std::string_view kind = trace_field(event, "event");
    if (kind != "start" && kind != "atexit" && kind != "signal") continue;
    const std::string text(trace_field(event, "time"));
    std::tm fields{};
    const char* fraction = strptime(text.c_str(), "%FT%T.", &fields);
    if (fraction == nullptr) continue;
    const Timestamp time = (1000 * timegm(&fields)) + leading_number(std::string_view(fraction).substr(0, 3));
    GitRun& run = by_process.try_emplace(trace_field(event, "sid"), GitRun{time}).first->second;
    if (kind != "start") run.ended = time;
  }
  std::vector<GitRun> runs;
  runs.reserve(by_process.size());
  for (const auto& [process, run] : by_process) runs.push_back(run);
  return runs;
}

std::string git_trace_of(const GitRun& run) {
  const std::string process = new_id('g');
  const auto event = [&](std::string_view kind, Timestamp time) {
    return fmt::format(R"({{"event":"{}","sid":"{}","time":"{:.19}.{:03}Z"}}{})", kind, process, iso_time(time),
                       time % 1000, '\n');
  };
  return event("start", run.started) + event("atexit", run.ended);
}

}  // namespace banyan
