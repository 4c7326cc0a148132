#include "repository/direction_setup.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/shell.h"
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

/// Whether the command would do nothing but install, in this directory, what has been carried there.
bool is_needless(const std::string& command, const fs::path& directory, const std::vector<Dependencies>& dependencies) {
  std::string program;
  const RE2 plain_install(
      "(npm|pnpm|yarn|bun|uv|poetry|pdm|pipenv|composer|bundle)"
      R"((?: (?:ci|i|install|sync))?(?: --(?:frozen-lockfile|immutable|frozen|locked))?)");
  return RE2::FullMatch(command, plain_install, &program) &&
         std::ranges::any_of(dependencies, [&](const Dependencies& each) {
           return each.directory == directory && each.command.starts_with(program + ' ') && each.lack.empty() &&
                  !each.builds;
         });
}

}  // namespace

std::vector<Dependencies> run_setup_commands(Session& inside, std::vector<Dependencies> dependencies,
                                             const std::function<void(const std::string&)>& progress,
                                             const std::stop_token& stop) {
  for (const Root& root : inside.scope().roots) {
    const std::string text = root.mainline_path.empty() ? "" : setup_command_of(root);
    if (text.empty()) continue;
    if (is_needless(text, root.path, dependencies)) {
      progress(fmt::format("{} has the mainline's dependencies, and needs no `{}`", root.name, text));
      continue;
    }
    std::erase_if(dependencies,
                  [&](const Dependencies& each) { return inside.scope().owner(each.directory) == &root; });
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
  return dependencies;
}

std::vector<std::string> propose_installing(const Session& inside, const std::vector<Dependencies>& dependencies) {
  std::vector<std::string> notices;
  for (const Dependencies& each : dependencies) {
    const Root* root = inside.scope().owner(each.directory);
    if (each.lack.empty() || root == nullptr) continue;
    std::string& notice = notices.emplace_back(fmt::format("{} may not run yet: {}.", root->name, each.lack));
    if (each.command.empty()) continue;
    std::string command =
        each.command.find('&') == std::string::npos ? each.command : "sh -c " + shell_word(each.command);
    // The repository around a project is read-only in the sandbox.
    if (root->writable) command.insert(0, "banyan run -- ");
    notice += fmt::format(" Run `{}` in {}.", command, each.directory.string());
  }
  return notices;
}

}  // namespace banyan
