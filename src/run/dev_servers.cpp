#include "run/dev_servers.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "checks/check_command.h"
#include "direction/direction.h"
#include "os/socket.h"

namespace banyan {
namespace {

constexpr std::size_t kept_dev_output = 200'000;

std::string dev_url(int port) { return fmt::format("http://localhost:{}", port); }

std::string address_variable(std::string project) {
  for (char& letter : project)
    letter = std::isalnum(static_cast<unsigned char>(letter)) != 0 ? static_cast<char>(std::toupper(letter)) : '_';
  return "BANYAN_URL_" + project;
}

}  // namespace

struct DevServers::Output {
  std::mutex mutex;
  std::string text;
};

std::vector<DevServer> configured_dev_servers(const SessionScope& session) {
  std::vector<DevServer> servers;
  const Boundary boundary = session.boundary();
  for (const Root& root : session.scope().roots) {
    if (root.kind != RootKind::project || !root.writable) continue;
    const std::string command(trim(project_settings(boundary, root.path).text("commands.dev").value_or("")));
    if (!command.empty()) servers.push_back({root.name, command});
  }
  return servers;
}

void DevServers::assign_ports(const std::vector<DevServer>& servers, int first_port) {
  const std::set<int> taken = listening_ports();
  std::vector<Fd> held;  // so that the kernel gives each port once
  const std::lock_guard lock(mutex_);
  for (const DevServer& server : servers) {
    if (ports_.contains(server.project)) continue;
    // The first of the block is every session's $PORT.
    const int wanted = first_port + 1 + static_cast<int>(ports_.size());
    const bool is_free = wanted < first_port + ports_per_direction && !taken.contains(wanted);
    ports_[server.project] = is_free ? wanted : port_of(held.emplace_back(listen_on_loopback(0)));
  }
}

void DevServers::start(const std::vector<std::string>& projects, int first_port) {
  const std::lock_guard one_at_a_time(starting_);
  const std::vector<DevServer> servers = configured_dev_servers(session_);
  assign_ports(servers, first_port);
  std::string addresses;
  for (const auto& [project, port] : ports_)
    addresses += fmt::format(" {}={}", address_variable(project), dev_url(port));
  for (const DevServer& server : servers) {
    if (!projects.empty() && std::ranges::count(projects, server.project) == 0) continue;
    const auto earlier = started_.find(server.project);
    if (earlier != started_.end() && earlier->second.process->ending() == Ending::running) continue;
    const auto output = std::make_shared<Output>();
    const auto keep = [output](std::string_view bytes) {
      const std::lock_guard lock(output->mutex);
      if (output->text.append(bytes).size() > 2 * kept_dev_output)
        output->text.erase(0, output->text.size() - kept_dev_output);
    };
    const std::string script =
        fmt::format("export PORT={} PYTHONUNBUFFERED=1{}; {}", ports_.at(server.project), addresses, server.command);
    auto process =
        session_.part<Commands>()->start({script, session_.scope().root(server.project).path, std::nullopt, keep});
    const std::lock_guard lock(mutex_);
    started_[server.project] = {server.command, output, std::move(process)};
  }
}

void DevServers::stop_some(const std::vector<std::string>& projects) {
  const std::lock_guard one_at_a_time(starting_);
  for (const auto& [project, server] : started_) {
    if (std::ranges::count(projects, project) > 0) server.process->stop();
  }
}

std::vector<DevServer> DevServers::list() const {
  std::vector<DevServer> servers = configured_dev_servers(session_);
  const std::set<int> listening = listening_ports();
  const std::lock_guard lock(mutex_);
  for (const auto& [project, started] : started_) {
    auto server = std::ranges::find(servers, project, &DevServer::project);
    if (server == servers.end()) server = servers.insert(server, {project, started.command});
    const Ending ending = started.process->ending();
    if (ending == Ending::exited) {
      server->state = DevState::exited;
      server->exit_status = started.process->take_report().status;
    } else if (ending == Ending::running) {
      server->command = started.command;
      server->state = listening.contains(ports_.at(project)) ? DevState::listening : DevState::starting;
      server->url = dev_url(ports_.at(project));
    }
  }
  return servers;
}

std::string DevServers::log(const std::string& project) const {
  static const RE2 colours(R"(\x1b\[[\d;?]*[a-zA-Z]|\r)");
  const std::lock_guard lock(mutex_);
  const auto found = started_.find(project);
  if (found == started_.end()) return {};
  const std::lock_guard reading(found->second.output->mutex);
  std::string text = valid_utf8(found->second.output->text);
  RE2::GlobalReplace(&text, colours, "");
  return printable(text);
}

bool DevServers::busy() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(started_,
                             [](const auto& each) { return each.second.process->ending() == Ending::running; });
}

}  // namespace banyan
