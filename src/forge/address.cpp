#include "forge/address.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <boost/algorithm/string/case_conv.hpp>

namespace banyan {

std::optional<RemoteAddress> RemoteAddress::parse(std::string_view url) {
  static const RE2 long_form(R"(([a-zA-Z+]+)://(?:([^/?#\\]*)@)?(\w[\w.-]*|\[[\da-fA-F:]+\])(?::(\d*))?(/.*)?)");
  static const RE2 short_form(R"((?:([^@/]*)@)?(\w[\w.-]*):(.*))");
  const std::string text(url);
  RemoteAddress address{"ssh"};
  if (text.find("://") != std::string::npos
          ? !RE2::FullMatch(text, long_form, &address.scheme, &address.login, &address.host, &address.port,
                            &address.path)
          : !RE2::FullMatch(text, short_form, &address.login, &address.host, &address.path))
    return std::nullopt;
  boost::to_lower(address.scheme);
  boost::to_lower(address.host);
  if (address.port == (address.scheme == "http" ? "80" : "443")) address.port.clear();
  static const RE2 ends(R"(^/+|(\.git)?/*$)");
  RE2::GlobalReplace(&address.path, ends, "");
  return address;
}

std::string RemoteAddress::origin() const {
  if (!is_web()) return "https://" + host;
  return fmt::format("{}://{}{}{}", scheme, host, port.empty() ? "" : ":", port);
}

std::string ForgeRepository::api() const {
  if (kind != ForgeKind::github) return site + (kind == ForgeKind::gitlab ? "/api/v4" : "/api/v1");
  const bool is_githubs_own =
      site == "https://github.com" || (site.starts_with("https://") && site.ends_with(".ghe.com"));
  return is_githubs_own ? "https://api." + site.substr(site.find("//") + 2) : site + "/api/v3";
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char byte : text) {
    const bool is_plain =
        std::isalnum(byte) != 0 || std::string_view("-._~").find(static_cast<char>(byte)) != std::string_view::npos;
    encoded += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

}  // namespace banyan
