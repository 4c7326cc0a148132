#include "network/remotes.h"

#include <fnmatch.h>
#include <glob.h>

#include <algorithm>
#include <sstream>

#include "base/text.h"
#include "gate/proxy.h"

namespace banyan {
namespace {

constexpr int deepest_include = 10;
constexpr int ssh_port = 22;

fs::path named_path(std::string_view name, const fs::path& directory, const UsersFiles& user) {
  return name.starts_with("~/") ? user.home() / name.substr(2) : directory / name;
}

void add_git_config(const fs::path& file, const UsersFiles& user, std::vector<GitConfigEntry>& entries, int depth = 0) {
  for (GitConfigEntry& entry : parse_git_config(user.read(file))) {
    if ((entry.key == "include.path" || entry.key == "includeif.path") && depth < deepest_include) {
      add_git_config(named_path(entry.value, file.parent_path(), user), user, entries, depth + 1);
    }
    entries.push_back(std::move(entry));
  }
}

/// Asking `ssh -G` would run the commands that `Match exec` names.
class SshSettings {
 public:
  SshSettings(std::string alias, const UsersFiles& user) : alias_(std::move(alias)), user_(user) {
    read(user.home() / ".ssh/config", user.home() / ".ssh", 0);
    read("/etc/ssh/ssh_config", "/etc/ssh", 0);
  }

  std::string get(const std::string& key, const std::string& otherwise) const {
    return values_.contains(key) ? values_.at(key) : otherwise;
  }

 private:
  void read(const fs::path& file, const fs::path& directory, int depth) {
    bool applies = true;
    std::string text = user_.read(file);
    std::ranges::replace_if(text, [](char letter) { return letter == '=' || letter == '"'; }, ' ');
    for (const std::string_view line : split(text, '\n')) {
      std::istringstream stream(std::string(line.substr(0, line.find('#'))));
      const std::vector<std::string> words(std::istream_iterator<std::string>{stream}, {});
      if (words.size() < 2) continue;
      const std::string key = lower_case(words[0]);
      if (key == "host" || key == "match") applies = key == "host" && fits({words.begin() + 1, words.end()});
      if (applies) values_.emplace(key, words[1]);
      if (!applies || key != "include" || depth >= deepest_include) continue;
      for (std::size_t at = 1; at < words.size(); ++at)
        include(named_path(words[at], directory, user_), directory, depth);
    }
  }

  void include(const fs::path& pattern, const fs::path& directory, int depth) {
    glob_t found{};
    glob(pattern.c_str(), 0, nullptr, &found);
    const std::vector<fs::path> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    for (const fs::path& file : files) read(file, directory, depth + 1);
  }

  bool fits(const std::vector<std::string>& patterns) const {
    bool any = false;
    for (const std::string& pattern : patterns) {
      const bool negated = pattern.starts_with('!');
      if (fnmatch(pattern.c_str() + (negated ? 1 : 0), alias_.c_str(), FNM_CASEFOLD) != 0) continue;
      if (negated) return false;
      any = true;
    }
    return any;
  }

  std::string alias_;
  const UsersFiles& user_;
  std::map<std::string, std::string> values_;
};

/// Where ssh first connects for `[user@]host[:port]`.
std::optional<HostPort> ssh_server(std::string_view destination, const UsersFiles& user, int depth = 0) {
  const auto given = HostPort::parse(destination.substr(destination.rfind('@') + 1));
  if (!given) return std::nullopt;
  const SshSettings settings(given->host, user);
  if (const std::string jump = settings.get("proxyjump", "none"); jump != "none" && depth < deepest_include) {
    return ssh_server(jump.substr(0, jump.find(',')), user, depth + 1);
  }
  std::string name = settings.get("hostname", "%h");
  if (const std::size_t at = name.find("%h"); at != std::string::npos) name.replace(at, 2, given->host);
  const auto host = canonical_host(name);
  if (!host) return std::nullopt;
  const int usual = static_cast<int>(leading_number(settings.get("port", "")));
  return HostPort{*host, given->port != 0 ? given->port : usual > 0 ? usual : ssh_port};
}

std::optional<HostPort> server_of_remote(std::string_view address, const UsersFiles& user) {
  if (const std::size_t mark = address.find("://"); mark != std::string_view::npos) {
    const auto url = Url::parse(address);
    if (!url || url->scheme != "ssh") return url ? std::optional(url->server) : std::nullopt;
    address.remove_prefix(mark + 3);
    return ssh_server(address.substr(0, address.find('/')), user);
  }
  // `host:path`. A slash before the colon makes it a path, and two colons a helper.
  const std::size_t colon = address.find(':', address.find(']') + 1);
  if (colon == std::string_view::npos || address.find('/') < colon || address.substr(colon).starts_with("::"))
    return {};
  return ssh_server(address.substr(0, colon), user);
}

/// The longest prefix wins, as in git.
std::string rewritten(const std::string& address, std::string_view key, const std::vector<GitConfigEntry>& entries) {
  const GitConfigEntry* best = nullptr;
  for (const GitConfigEntry& entry : entries) {
    const bool longer = best == nullptr || entry.value.size() > best->value.size();
    if (entry.key == key && address.starts_with(entry.value) && longer) best = &entry;
  }
  return best != nullptr ? best->subsection + address.substr(best->value.size()) : address;
}

}  // namespace

KnownHosts hosts_of_remotes(const std::vector<GitConfigEntry>& repository_settings, const UsersFiles& user) {
  std::vector<GitConfigEntry> entries;
  for (const fs::path& file : {user.moved_by("GIT_CONFIG_SYSTEM", "/etc/gitconfig"),
                               user.moved_by("XDG_CONFIG_HOME", user.home() / ".config") / "git/config",
                               user.moved_by("GIT_CONFIG_GLOBAL", user.home() / ".gitconfig")}) {
    add_git_config(file, user, entries);
  }
  entries.insert(entries.end(), repository_settings.begin(), repository_settings.end());
  KnownHosts known;
  for (const auto& [key, value, name] : entries) {
    if ((key == "http.proxy" || key == "remote.proxy") && proxy_url(value)) known.proxies.push_back(value);
    const bool of_remote = key == "remote.url" || key == "remote.pushurl" || key == "remote.lfsurl";
    if (!of_remote && key != "submodule.url" && key != "lfs.url") continue;
    std::vector<std::string> addresses{rewritten(value, "url.insteadof", entries)};
    if (std::string pushed = rewritten(value, "url.pushinsteadof", entries); pushed != value)
      addresses.push_back(pushed);
    for (const std::string& address : addresses) {
      const auto server = server_of_remote(address, user);
      const std::string reason = of_remote          ? "the git remote " + name
                                 : key == "lfs.url" ? "git's LFS server"
                                                    : "the submodule " + name;
      if (server) known.add({.hosts = {{*server, reason}}});
    }
  }
  return known;
}

}  // namespace banyan
