#pragma once

#include "commands/commands.h"

namespace banyan {

BOOST_DEFINE_ENUM_CLASS(DevState, stopped, starting, listening, exited);

struct DevServer {
  std::string project;
  std::string command;
  DevState state = DevState::stopped;
  std::optional<std::string> url;
  std::optional<int> exit_status;
};
BOOST_DESCRIBE_STRUCT(DevServer, (), (project, command, state, url, exit_status));

/// Those of the scope's writable projects that have `commands.dev`, all as stopped.
std::vector<DevServer> configured_dev_servers(const SessionScope& session);

/// The dev servers of one direction or mainline. They share a session, and so reach each other.
class DevServers : public SessionPart {
 public:
  explicit DevServers(Session& session) : session_(session) {}

  /// Starts those of these projects that do not run; with none, all. `first_port` begins the block that they prefer.
  void start(const std::vector<std::string>& projects, int first_port);
  void stop_some(const std::vector<std::string>& projects);
  /// The configured ones and those that were started.
  std::vector<DevServer> list() const;
  /// The end of its output, without colours.
  std::string log(const std::string& project) const;

  bool busy() const override;

 private:
  struct Output;
  struct Started {
    std::string command;
    std::shared_ptr<Output> output;
    std::shared_ptr<ShellCommand> process;
  };
  void assign_ports(const std::vector<DevServer>& servers, int first_port);

  Session& session_;
  std::mutex starting_;
  mutable std::mutex mutex_;
  std::map<std::string, int> ports_;  // never changed, since siblings have been told
  std::map<std::string, Started> started_;
};

}  // namespace banyan
