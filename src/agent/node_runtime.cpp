#include "agent/node_runtime.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <sys/utsname.h>

#include "base/error.h"
#include "base/text.h"
#include "os/files.h"
#include "os/process.h"

namespace banyan {

int node_version(const Environment& env) {
  if (!find_program("node", env) || !find_program("npm", env)) return 0;
  const std::string version = run_process({{"node", "--version"}, "/", env}).out;
  return version.starts_with('v') ? static_cast<int>(leading_number(version.substr(1))) : 0;
}

void download_node(const fs::path& folder, const Environment& env, const std::stop_token& stop) {
  const auto run = [&](std::vector<std::string> argv) {
    const ProcessResult result =
        run_process({argv, private_directory(folder), env}, {.timeout = std::chrono::minutes(30), .stop = stop});
    if (result.status != 0)
      throw Error(ErrorKind::failed, printable(fmt::format("{} failed: {}", argv.front(), trim(result.err))));
    return result.out;
  };
  const std::string mirror = variable(env, "NODEJS_ORG_MIRROR");
  const std::string releases =
      fmt::format("{}/latest-v{}.x/", mirror.empty() ? "https://nodejs.org/dist" : mirror, wanted_node_version);
  const auto fetch = [&](const std::string& name) {
    run({"curl", "--fail", "--silent", "--show-error", "--location", "--connect-timeout", "20", "--remote-name",
         "--url", releases + name});
  };
  utsname system{};
  uname(&system);
  const std::string machine = system.machine;
  const std::string processor = machine == "x86_64" ? "x64" : machine == "aarch64" ? "arm64" : machine;

  fetch("SHASUMS256.txt");
  std::string checksum;
  std::string archive;
  if (!RE2::PartialMatch(read_file(folder / "SHASUMS256.txt").value_or(""),
                         fmt::format(R"(([0-9a-f]{{64}})  (node-v[\d.]+-linux-{}\.tar\.gz))", processor), &checksum,
                         &archive))
    throw Error(ErrorKind::not_found, "there is no Node.js for the processor " + machine);
  fetch(archive);
  if (!run({"sha256sum", archive}).starts_with(checksum))
    throw Error(ErrorKind::failed, archive + " lacks its published checksum");
  run({"tar", "--extract", "--gzip", "--no-same-owner", "--strip-components=1", "--file", archive});
}

}  // namespace banyan
