#include "git/line_merge.h"

#include "os/process.h"

namespace banyan {

std::optional<std::string> merge_lines(const fs::path& git, std::string_view present, std::string_view from,
                                       std::string_view to) {
  Command command{.argv = {git, "merge-file", "--stdout", "--quiet"}};
  command.env = {{"GIT_CONFIG_NOSYSTEM", "1"}, {"GIT_DIR", "/dev/null"}};
  for (const std::string_view side : {present, from, to}) {
    command.argv.push_back("/proc/self/fd/" + std::to_string(pass_file(command, side)));
  }
  ProcessResult result = run_process(command);
  return result.status == 0 && !result.truncated ? std::optional(std::move(result.out)) : std::nullopt;
}

}  // namespace banyan
