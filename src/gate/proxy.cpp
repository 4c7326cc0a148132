#include "gate/proxy.h"

#include <fmt/format.h>
#include <netdb.h>

#include <algorithm>
#include <charconv>

#include "base/base64.h"
#include "base/text.h"
#include "base/thread.h"
#include "gate/proxy_request.h"
#include "gate/socket_reader.h"
#include "gate/trapped_call.h"

namespace banyan {
namespace {

constexpr std::string_view end_of_head = "\r\n\r\n";

bool speaks_socks(const Url& proxy) { return proxy.scheme != "http"; }

std::string basic_authorization(const std::string& credentials) {
  return "Basic " + base64(credentials.find(':') == std::string::npos ? credentials + ':' : credentials);
}

std::string with_length(std::string_view text) { return static_cast<char>(text.size()) + std::string(text); }

/// RFC 1928 and 1929.
void ask_socks_proxy(const Fd& connection, const std::string& credentials, const HostPort& server) {
  using namespace std::string_literals;
  send_all(connection, credentials.empty() ? "\5\1\0"s : "\5\2\0\2"s);
  const char method = receive_exactly(connection, 2)[1];
  if (method == 2) {
    const std::size_t colon = std::min(credentials.find(':'), credentials.size());
    send_all(connection, '\1' + with_length(credentials.substr(0, colon)) +
                             with_length(credentials.substr(std::min(colon + 1, credentials.size()))));
  }
  if ((method == 2 ? receive_exactly(connection, 2)[1] : method) != 0) fail_call(EACCES);
  send_all(connection, "\5\1\0\3"s + with_length(server.host) + static_cast<char>(server.port >> 8) +
                           static_cast<char>(server.port));
  const std::string reply = receive_exactly(connection, 5);
  if (reply[1] != 0) fail_call(ECONNREFUSED);
  const std::size_t rest_of_number = reply[3] == 1 ? 3 : 15;
  receive_exactly(connection, (reply[3] == 3 ? static_cast<unsigned char>(reply[4]) : rest_of_number) + 2);
}

Fd dial_proxy(const Url& proxy, const WaitCheck& check) {
  return dial(resolve_host(proxy.server.host), proxy.server.port, check);
}

bool is_success(std::string_view head) { return head.substr(head.find(' ') + 1).starts_with('2'); }

void pass_exactly(const Fd& from, const Fd& to, std::size_t size) {
  constexpr std::size_t piece = 64 << 10;
  for (; size > 0; size -= std::min(size, piece)) send_all(to, receive_exactly(from, std::min(size, piece)));
}

/// Nothing after the body is sent on, since it could be a request for another host.
void pass_body(const ProxyRequest& request, const Fd& from, const Fd& to) {
  pass_exactly(from, to, request.length.value_or(0));
  for (std::uint32_t size = request.chunked ? 1 : 0; size > 0;) {
    const std::string line = receive_through(from, "\r\n");
    if (std::from_chars(line.data(), line.data() + line.size(), size, 16).ec != std::errc()) fail_call(EPROTO);
    send_all(to, fmt::format("{:x}\r\n", size));
    pass_exactly(from, to, size);
    receive_through(from, "\r\n");
    send_all(to, "\r\n");
  }
}

void exchange_once(const ProxyRequest& request, bool for_proxy, const Fd& program, const Fd& upstream) {
  send_all(upstream, request.head(for_proxy));
  const std::jthread reply = start_thread([&] { pass_bytes(upstream, program); });
  try {
    pass_body(request, program, upstream);
    // The reply is over, or unwanted, once the program hangs up.
    for (char next = 0; recv(program.get(), &next, 1, 0) > 0;) shutdown(upstream.get(), SHUT_RDWR);
  } catch (const std::system_error&) {
    shutdown(upstream.get(), SHUT_WR);
  }
}

void answer_program(const Fd& program, std::string_view status, const std::string& text) {
  send_all(program, fmt::format("HTTP/1.1 {}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\n"
                                "Connection: close\r\n\r\n{}\n",
                                status, text.size() + 1, text));
}

}  // namespace

std::vector<Address> resolve_host(const std::string& host, bool* temporary) {
  if (host == local_host) return {Address::loopback(true), Address::loopback(false)};
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  const int failure = getaddrinfo(host.c_str(), nullptr, &wanted, &first);
  if (temporary != nullptr) *temporary = failure == EAI_AGAIN;
  if (failure != 0) return {};
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(first, freeaddrinfo);
  std::vector<Address> addresses;
  for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next) {
    SocketAddress address;
    std::memcpy(&address.storage, entry->ai_addr, entry->ai_addrlen);
    if (const auto endpoint = address.endpoint()) addresses.push_back(endpoint->address.destination());
  }
  return addresses;
}

std::optional<Url> proxy_url(std::string_view text) {
  text = trim(text);
  auto url = Url::parse(text.find("://") == std::string_view::npos ? "http://" + std::string(text) : std::string(text));
  const bool known = url && (url->scheme == "http" || url->scheme == "socks" || url->scheme.starts_with("socks5"));
  return known ? url : std::nullopt;
}

std::vector<std::pair<std::string, std::string>> proxy_variables(const Environment& env) {
  std::vector<std::pair<std::string, std::string>> found;
  for (const char* name :
       {"https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY", "ftp_proxy", "FTP_PROXY"}) {
    if (std::string value = variable(env, name); !value.empty()) found.emplace_back(name, std::move(value));
  }
  return found;
}

std::vector<std::string> disarm_proxy_variables(Environment& env) {
  std::vector<std::string> warnings;
  for (const auto& [name, value] : proxy_variables(env)) {
    if (const auto proxy = proxy_url(value)) {
      env[name] = "http://" + proxy->server.text();
    } else {
      env.erase(name);
      warnings.push_back(fmt::format(
          "{} is not used, since Banyan can guard only an http:// or socks5:// proxy. sandbox.network = true uses it, "
          "and leaves the network open",
          name));
    }
  }
  return warnings;
}

bool bypasses_proxy(const Environment& env, const HostPort& server) {
  const std::string list = variable(env, "no_proxy") + ',' + variable(env, "NO_PROXY");
  return std::ranges::any_of(split(list, ','), [&](std::string_view entry) {
    entry = trim(entry);
    if (entry == "*") return true;
    const auto rule = HostPort::parse(entry.substr(std::min(entry.find_first_not_of("*."), entry.size())));
    return rule && (rule->covers(server) || HostPort{"*." + rule->host, rule->port}.covers(server));
  });
}

Fd tunnel_through(const Url& proxy, const HostPort& server, const WaitCheck& check) {
  Fd connection = dial_proxy(proxy, check);
  if (speaks_socks(proxy)) {
    ask_socks_proxy(connection, proxy.credentials, server);
    return connection;
  }
  ProxyRequest request;
  request.method = "CONNECT";
  request.server = server;
  if (!proxy.credentials.empty()) request.authorization = basic_authorization(proxy.credentials);
  send_all(connection, request.head(true));
  if (!is_success(receive_through(connection, end_of_head))) fail_call(ECONNREFUSED);
  return connection;
}

void stand_in_for_proxy(const Fd& program, const Url& proxy, pid_t process, DaemonLink& daemon,
                        const WaitCheck& check) {
  auto request = ProxyRequest::parse(receive_through(program, end_of_head));
  if (!request) return answer_program(program, "400 Bad Request", "Banyan does not understand this request.");
  const HostPort& server = request->server;
  const Verdict verdict = daemon.ask({GateQuestion::Kind::proxied, server.host, server.port, process, true}, check);
  if (verdict.kind != Verdict::Kind::go) {
    return answer_program(program, verdict.error == EACCES ? "403 Forbidden" : "502 Bad Gateway", verdict.message);
  }
  if (!proxy.credentials.empty()) request->authorization = basic_authorization(proxy.credentials);
  const bool for_proxy = verdict.addresses.empty() && !speaks_socks(proxy);
  Fd upstream;
  try {
    if (!verdict.addresses.empty()) {
      upstream = dial(verdict.addresses, server.port, check);
    } else {
      upstream = for_proxy ? dial_proxy(proxy, check) : tunnel_through(proxy, server, check);
    }
  } catch (const std::system_error& failure) {
    return answer_program(program, "502 Bad Gateway",
                          fmt::format("Cannot reach {}: {}", server.text(), failure.what()));
  }
  if (!request->is_tunnel()) return exchange_once(*request, for_proxy, program, upstream);
  if (for_proxy) send_all(upstream, request->head(true));
  const std::string reply = for_proxy ? receive_through(upstream, end_of_head) : "HTTP/1.1 200 Connected\r\n\r\n";
  // After a refusal the proxy would take another request.
  if (!is_success(reply)) {
    const std::string status = reply.substr(0, reply.find('\r')).substr(reply.find(' ') + 1);
    return answer_program(program, status, "The proxy refused " + server.text());
  }
  send_all(program, reply);
  relay(program, upstream);
}

}  // namespace banyan
