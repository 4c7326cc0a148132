#include "daemon/client_link.h"
#include "session/session.h"

namespace banyan {

ClientLink::ClientLink(const Fd& socket, Services& services, Control control)
    : services_(services), control_(std::move(control)), peer_(socket.get(), socket.get(), peer_options()) {}

ClientLink::ClientLink(const Fd& socket, Services& services, std::weak_ptr<Session> session)
    : services_(services), session_(std::move(session)), peer_(socket.get(), socket.get(), peer_options()) {}

Peer::Options ClientLink::peer_options() {
  return {.on_request = std::bind_front(&ClientLink::answer, this), .raw_bytes = true};
}

json::value ClientLink::answer(const std::string& method, const json::value& params, std::stop_token stop) {
  if (method != "call") {
    if (!control_) throw Error(ErrorKind::refused, "the daemon cannot be controlled from inside a session");
    return control_(method, params);
  }
  auto bound = session_.lock();
  if (bound) bound = bound->lease();
  if (!control_ && !bound) throw Error(ErrorKind::refused, "the session has ended");
  return to_json(Request(services_, *this, call_from_json(params), std::move(bound), std::move(stop)).dispatch());
}

void ClientLink::notice(const std::string& text) { peer_.notify("notice", json::object{{"text", text}}); }

void ClientLink::output(std::string_view text) { peer_.send_lines(text); }

void ClientLink::event(json::value event) { peer_.notify("event", std::move(event)); }

std::optional<std::string> ClientLink::ask(const std::string& text, const std::stop_token& stop) {
  const json::value line = peer_.call("ask", json::object{{"text", text}}, stop);
  return line.is_string() ? std::optional(std::string(line.get_string())) : std::nullopt;
}

void ClientLink::hold(std::shared_ptr<void> resource) {
  const std::lock_guard lock(mutex_);
  held_.push_back(std::move(resource));
}

}  // namespace banyan
