#include "gate/messages.h"

#include <unistd.h>

#include "base/json.h"

namespace banyan {

Verdict verdict_without_daemon() {
  return {.error = ENETDOWN,
          .message =
              "The network is closed, since Banyan's daemon has ended or does not answer. Start this command again."};
}

std::string to_line(const GateQuestion& question) {
  return json::serialize(json::object{{"kind", static_cast<int>(question.kind)},
                                      {"host", question.host},
                                      {"port", question.port},
                                      {"process", question.process},
                                      {"can_wait", question.can_wait},
                                      {"cookie", static_cast<std::int64_t>(question.cookie)},
                                      {"secret", question.secret}}) +
         '\n';
}

std::string to_line(const Verdict& verdict) {
  json::array addresses;
  for (const Address& address : verdict.addresses) addresses.emplace_back(address.text());
  return json::serialize(json::object{{"kind", static_cast<int>(verdict.kind)},
                                      {"addresses", std::move(addresses)},
                                      {"name", verdict.name},
                                      {"proxy", verdict.proxy},
                                      {"error", verdict.error},
                                      {"message", verdict.message}}) +
         '\n';
}

GateQuestion question_from_line(std::string_view line) {
  const json::value message = parse_json(line);
  return {.kind = static_cast<GateQuestion::Kind>(integer_at(message, "kind")),
          .host = string_at(message, "host"),
          .port = static_cast<int>(integer_at(message, "port")),
          .process = static_cast<pid_t>(integer_at(message, "process")),
          .can_wait = bool_at(message, "can_wait"),
          .cookie = static_cast<SocketCookie>(integer_at(message, "cookie")),
          .secret = string_at(message, "secret")};
}

Verdict verdict_from_line(std::string_view line) {
  const json::value message = parse_json(line);
  Verdict verdict;
  verdict.kind = static_cast<Verdict::Kind>(integer_at(message, "kind"));
  for (const auto& text : strings_at(message, "addresses")) verdict.addresses.push_back(Address::parse(text).value());
  verdict.name = string_at(message, "name");
  verdict.proxy = string_at(message, "proxy");
  verdict.error = static_cast<int>(integer_at(message, "error"));
  verdict.message = string_at(message, "message");
  return verdict;
}

std::optional<std::string> receive_line(const Fd& connection) {
  constexpr std::size_t longest_line = 64 << 10;
  std::string line;
  std::array<char, 4096> buffer;
  while (!line.ends_with('\n')) {
    const ssize_t count = TEMP_FAILURE_RETRY(recv(connection.get(), buffer.data(), buffer.size(), 0));
    if (count <= 0 || line.size() > longest_line) return std::nullopt;
    line.append(buffer.data(), count);
  }
  return line;
}

}  // namespace banyan
