#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "api/request.h"
#include "rpc/peer.h"

namespace banyan {

/// The daemon's side of one connection.
class ClientLink : public Client {
 public:
  using Control = std::function<json::value(const std::string& method, const json::value& params)>;

  /// For the control socket: `control` answers what is not a call of an operation.
  ClientLink(const Fd& socket, Services& services, Control control);
  /// For a session's socket.
  ClientLink(const Fd& socket, Services& services, std::weak_ptr<Session> session);

  void serve() { peer_.serve(); }

  void notice(const std::string& text) override;
  void output(std::string_view text) override;
  void event(json::value event) override;
  std::optional<std::string> ask(const std::string& text, const std::stop_token& stop) override;
  void hold(std::shared_ptr<void> resource) override;

 private:
  Peer::Options peer_options();
  json::value answer(const std::string& method, const json::value& params, std::stop_token stop);

  Services& services_;
  Control control_;
  std::weak_ptr<Session> session_;
  Peer peer_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<void>> held_;
};

}  // namespace banyan
