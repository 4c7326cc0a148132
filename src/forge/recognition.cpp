#include "forge/recognition.h"

#include <fmt/format.h>

#include "base/enums.h"
#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

/// An alias of ssh's config stands for another host, and the large forges have names of their own for ssh.
std::string web_host(const ForgeUser& user, const RemoteAddress& remote) {
  std::string host = remote.host;
  if (remote.is_web()) return host;
  if (find_program("ssh", user.env)) {
    const std::string config = run_process({{"ssh", "-G", "--", host}, "/", user.env}, {.stop = user.stop}).out;
    for (const std::string_view line : split(config, '\n')) {
      if (line.starts_with("hostname ")) host = line.substr(line.find(' ') + 1);
    }
  }
  if (host == "ssh.github.com") return "github.com";
  return host == "altssh.gitlab.com" ? "gitlab.com" : host;
}

std::optional<ForgeRepository> forge_in_settings(const Settings& settings, const RemoteAddress& remote,
                                                 const std::string& host) {
  for (const std::string_view word : enum_words<ForgeKind>()) {
    const std::string key = fmt::format("forges.{}", word);
    for (const std::string& typed : settings.list(key)) {
      const auto site = RemoteAddress::parse(typed.find("://") == std::string::npos ? "https://" + typed : typed);
      if (!site || !site->is_web())
        throw Error(ErrorKind::failed,
                    printable(fmt::format("the setting {} has \"{}\", which is no web address", key, typed)));
      if (remote.is_web() ? site->origin() != remote.origin() : site->host != host && site->host != remote.host)
        continue;
      const std::string folder = site->path.empty() ? "" : site->path + '/';
      if (remote.is_web() && !remote.path.starts_with(folder)) continue;
      return ForgeRepository{enum_named<ForgeKind>(word).value(),
                             site->origin() + (folder.empty() ? "" : '/' + site->path),
                             remote.path.substr(remote.is_web() ? folder.size() : 0)};
    }
  }
  return std::nullopt;
}

/// Each answers in a way of its own even where it wants a login.
bool answers_as(const ForgeUser& user, const ForgeRepository& guess) {
  const WebReply reply = call_web(user, {"GET", guess.api() + (guess.kind == ForgeKind::github ? "/meta" : "/version")},
                                  std::chrono::seconds(10));
  if (guess.kind == ForgeKind::github)
    return !(reply.header("x-github-enterprise-version") + reply.header("x-github-request-id")).empty();
  if (!reply.header("content-type").starts_with("application/json")) return false;
  const auto says = [&](std::string_view words) { return reply.body.find(words) != std::string::npos; };
  if (guess.kind == ForgeKind::gitlab) return says("\"401 Unauthorized\"") || says("\"revision\"");
  return (reply.status == 200 && says("\"version\"")) || says("Only signed in user");
}

}  // namespace

ForgeRepository recognise_forge(const ForgeUser& user, const Settings& settings, const std::string& remote_url) {
  auto remote = RemoteAddress::parse(remote_url);
  if (!remote) throw Error(ErrorKind::not_found, "its remote is a folder, and no forge");
  const std::string host = web_host(user, *remote);
  if (auto named = forge_in_settings(settings, *remote, host)) return std::move(*named);
  if (host == "github.com" || host == "www.github.com") return {ForgeKind::github, "https://github.com", remote->path};
  if (host.ends_with(".ghe.com")) return {ForgeKind::github, "https://" + host, remote->path};
  if (host == "gitlab.com") return {ForgeKind::gitlab, "https://" + host, remote->path};

  remote->host = host;
  const std::string origin = remote->origin();
  const std::string& path = remote->path;
  // Gitea may be served from a folder, and its repositories have two components.
  const std::size_t owner_at = path.rfind('/', path.rfind('/') - 1) + 1;
  const std::string folder = remote->is_web() && owner_at > 0 ? '/' + path.substr(0, owner_at - 1) : "";
  std::string cause;
  try {
    for (const ForgeRepository& guess :
         {ForgeRepository{ForgeKind::gitea, origin + folder, path.substr(owner_at)},
          ForgeRepository{ForgeKind::gitlab, origin, path}, ForgeRepository{ForgeKind::github, origin, path}}) {
      if (answers_as(user, guess)) return guess;
    }
  } catch (const Error& failure) {
    if (failure.kind() != ErrorKind::failed) throw;
    cause = fmt::format(" ({})", failure.what());
  }
  throw Error(ErrorKind::not_found,
              fmt::format("{} is not GitHub, GitLab, Gitea or Forgejo, as far as Banyan can tell{}", host, cause),
              "Open the pull request there yourself. If it is one of them, name its site in config.toml, as in "
              "forges.gitlab = [\"https://example.org/gitlab\"].");
}

}  // namespace banyan
