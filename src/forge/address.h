#pragma once

#include <boost/describe.hpp>
#include <optional>
#include <string>

namespace banyan {

/// Forgejo speaks Gitea's API.
BOOST_DEFINE_ENUM_CLASS(ForgeKind, github, gitlab, gitea);

/// A URL, or ssh's `user@host:path`.
struct RemoteAddress {
  std::string scheme;  // in lower case; "ssh" for the short form
  std::string login;   // what stood before the @
  std::string host;    // in lower case
  std::string port;
  std::string path;  // without slashes at its ends, and without .git

  /// Nothing for a folder, or for a host that has other characters than a name or an address can.
  static std::optional<RemoteAddress> parse(std::string_view url);

  bool is_web() const { return scheme == "https" || scheme == "http"; }
  /// Where its web site would be, as in https://example.org:3000.
  std::string origin() const;
};

struct ForgeRepository {
  ForgeKind kind{};
  std::string site;  // as in https://example.org/git, without a slash at its end
  std::string path;  // owner/name; on GitLab, with any subgroups

  std::string owner() const { return path.substr(0, path.find('/')); }
  std::string api() const;
  bool operator==(const ForgeRepository&) const = default;
};

/// For one component of a path, or for a query's value.
std::string percent_encoded(std::string_view text);

}  // namespace banyan
