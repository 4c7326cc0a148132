#include "repository/direction_setup.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "checks/check_command.h"
#include "commands/commands.h"
#include "os/handles.h"

namespace banyan {
namespace {

constexpr std::chrono::minutes setup_time_limit(30);

/// The mainline's file stands in for one that is not committed yet.
std::string setup_command_of(const Root& root) {
  for (const fs::path& directory : {root.path, root.mainline_path}) {
    const Fd file = try_open_beneath(try_open_canonical(directory), ".banyan.toml", OpenAs::input);
    if (!file || status_of(file).type != FileType::file) continue;
    return std::string(trim(project_settings(file, root.name + ":.banyan.toml").text("commands.setup").value_or("")));
  }
  return {};
}

}  // namespace

void run_setup_commands(Session& inside, const std::function<void(const std::string&)>& progress,
                        const std::stop_token& stop) {
  for (const Root& root : inside.scope().roots) {
    const std::string text = root.mainline_path.empty() ? "" : setup_command_of(root);
    if (text.empty()) continue;
    progress(fmt::format("setting up {}: {}", root.name, text));
    const ShellCommand::Report report = ShellCommand(inside, {text, root.path, setup_time_limit}).finish(stop);
    if (report.succeeded()) continue;
    const std::string how = report.ending == Ending::exited
                                ? fmt::format("exited with {}", report.status)
                                : fmt::format("took over {} minutes", setup_time_limit.count());
    throw Error(ErrorKind::failed,
                fmt::format("the setup command of {} {}\n{}", root.name, how, printable(trim(report.output))),
                "The direction was not opened. Correct commands.setup in its .banyan.toml, or pass --no-setup.");
  }
}

}  // namespace banyan
