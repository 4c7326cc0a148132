#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <thread>

#include "os/process_tree.h"
#include "rpc/peer.h"

namespace banyan {

inline constexpr const char* agent_restart_hint =
    "The transcript is kept. The session's next prompt starts the agent again.";

/// An agent's process and the wire to it. Whatever goes wrong with either comes out as an `Error` for a person.
class AcpProcess {
 public:
  AcpProcess(std::string name, const Command& command, Peer::Options handlers);
  /// Closes the agent's input and gives it a moment to save its history, then kills it.
  ~AcpProcess();

  json::value call(std::string_view method, json::value params, const std::stop_token& stop = {},
                   std::optional<std::chrono::milliseconds> timeout = {});
  void notify(std::string_view method, json::value params) { peer_.notify(method, std::move(params)); }

  bool alive() const;
  const ProcessTree& tree() const { return tree_; }

  /// Calls that are under way then fail.
  void kill() noexcept;

 private:
  Peer::Options remembering_junk(Peer::Options handlers);
  void watch();
  void remember(std::string_view output);
  std::string last_words() const;
  Error explain(const RpcError& error, std::string_view method);

  std::string name_;
  Pipe input_ = make_pipe();
  Pipe output_ = make_pipe();
  Pipe errors_ = make_pipe();
  ProcessTree tree_;
  const Process& process_ = tree_.leader();
  Wakeup errors_read_;
  Wakeup wire_ended_;
  mutable std::mutex mutex_;
  std::string printed_;  // the end of its stderr and of whatever on its stdout was not protocol
  Peer peer_;
  std::jthread watcher_;
};

}  // namespace banyan
