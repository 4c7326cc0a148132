#pragma once

#include <sys/types.h>

#include <cerrno>
#include <string>
#include <vector>

#include "gate/dns.h"
#include "gate/sockets.h"
#include "gate/ticket.h"

// What a gate asks the daemon, and is answered. Each is a line of JSON.
namespace banyan {

struct GateQuestion {
  enum class Kind : std::uint8_t {
    lookup,
    connection,
    proxied,    // a connection that a program asks of the user's proxy
    datagram,   // one that the gate has dropped
    listening,  // the cookie is of one of the session's own servers
  };

  Kind kind = Kind::connection;
  std::string host;  // as the program gave it
  int port = 0;
  pid_t process = 0;
  bool can_wait = false;  // for the user, or for a lookup
  SocketCookie cookie = 0;
  std::string secret;
};

struct Verdict {
  enum class Kind : std::uint8_t {
    refused,
    go,        // to one of the addresses, or through the proxy if there are none
    later,     // ask again, with `can_wait`
    proxy,     // the destination is the user's proxy, which the gate stands in for
    resolver,  // the destination is a name server, and the gate answers instead
  };

  Kind kind = Kind::refused;
  std::vector<Address> addresses;
  std::string name;     // to ask the proxy for
  std::string proxy;    // its URL, with the credentials
  int error = EACCES;   // of a refusal
  std::string message;  // of a refusal, for whoever reads the program's output
};

Verdict verdict_without_daemon();

std::string to_line(const GateQuestion& question);
std::string to_line(const Verdict& verdict);
GateQuestion question_from_line(std::string_view line);
Verdict verdict_from_line(std::string_view line);

/// The one line that the other side has sent; nothing if it has hung up.
std::optional<std::string> receive_line(const Fd& connection);

}  // namespace banyan
