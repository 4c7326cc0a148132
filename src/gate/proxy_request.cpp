#include "gate/proxy_request.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace banyan {
namespace {

bool is_http_token(std::string_view text) {
  return !text.empty() &&
         lower_case(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") == std::string::npos;
}

bool has_control_byte(std::string_view line) {
  return std::ranges::any_of(line, [](unsigned char byte) { return (byte < ' ' && byte != '\t') || byte == 0x7f; });
}

bool read_request_line(std::string_view line, ProxyRequest& request) {
  const auto words = split(line, ' ');
  if (words.size() != 3 || !is_http_token(words[0]) || line.find('\t') != std::string_view::npos) return false;
  request.method = words[0];
  if (request.is_tunnel()) {
    request.server = HostPort::parse(words[1]).value_or(HostPort());
    return request.server.port != 0 && !words[1].starts_with('*');
  }
  const auto url = Url::parse(words[1]);
  if (!url || !url->scheme.starts_with("http") || lower_case(request.method) == "connect") return false;
  request.server = url->server;
  request.path = url->path.starts_with('/') ? url->path : '/' + url->path;
  return url->scheme == "http";
}

bool read_header(std::string_view line, ProxyRequest& request) {
  constexpr auto for_one_hop =
      std::to_array<std::string_view>({"host", "connection", "proxy-connection", "keep-alive", "upgrade", "te"});
  constexpr std::size_t most_digits = 15;
  const std::size_t colon = line.find(':');
  const std::string name = lower_case(line.substr(0, colon));
  if (colon == std::string_view::npos || !is_http_token(name)) return false;
  const std::string_view value = trim(line.substr(colon + 1));
  if (name == "content-length") {
    if (request.length || value.size() > most_digits) return false;
    request.length = leading_number(value);
    return value.find_first_not_of("0123456789") == std::string_view::npos;
  }
  if (name == "transfer-encoding") return request.chunked = lower_case(value) == "chunked";
  if (name == "proxy-authorization") {
    request.authorization = value;
  } else if (std::ranges::count(for_one_hop, name) == 0) {
    request.headers.emplace_back(line);
  }
  return true;
}

}  // namespace

std::optional<ProxyRequest> ProxyRequest::parse(std::string_view head) {
  ProxyRequest request;
  for (std::string_view line : split(head, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.empty()) break;
    if (has_control_byte(line)) return std::nullopt;
    if (!(request.method.empty() ? read_request_line(line, request) : read_header(line, request))) return std::nullopt;
  }
  if (request.method.empty() || (request.chunked && request.length)) return std::nullopt;
  return request;
}

std::string ProxyRequest::head(bool for_proxy) const {
  std::string authority = server.text();
  if (!is_tunnel() && authority.ends_with(":80")) authority.resize(authority.size() - 3);
  std::string target = is_tunnel() ? authority : path;
  if (!is_tunnel() && for_proxy) target = "http://" + authority + path;
  std::string text = fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\n", method, target, authority);
  if (for_proxy && !authorization.empty()) text += fmt::format("Proxy-Authorization: {}\r\n", authorization);
  if (is_tunnel()) return text + "\r\n";
  for (const std::string& header : headers) text += header + "\r\n";
  if (length) text += fmt::format("Content-Length: {}\r\n", *length);
  if (chunked) text += "Transfer-Encoding: chunked\r\n";
  return text + "Connection: close\r\n\r\n";
}

}  // namespace banyan
