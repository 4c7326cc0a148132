#include "forge/login.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/base64.h"
#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

std::string host_of_site(const ForgeRepository& repository) {
  const std::string origin = RemoteAddress::parse(repository.site).value().origin();
  return origin.substr(origin.find("//") + 2);
}

bool is_one_word(std::string_view token) {
  return !token.empty() && std::ranges::all_of(token, [](unsigned char byte) { return byte > ' ' && byte < 0x7f; });
}

/// Both programs would give a token from these variables for any host that they are asked about.
Environment without_others_tokens(Environment env, const std::string& host) {
  const auto drop_unless_for_host = [&](std::string meant, std::initializer_list<const char*> names) {
    if (const auto address = RemoteAddress::parse(meant); address && address->is_web())
      meant = address->origin().substr(address->scheme.size() + 3);
    if (meant == host) return;
    for (const char* name : names) env.erase(name);
  };
  drop_unless_for_host(variable(env, "GH_HOST"), {"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"});
  const std::string gitlab = variable(env, "GITLAB_HOST");
  drop_unless_for_host(gitlab.empty() ? "gitlab.com" : gitlab, {"GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN", "OAUTH_TOKEN"});
  return env;
}

std::string programs_token(const ForgeUser& user, const ForgeRepository& repository) {
  const std::string host = host_of_site(repository);
  // These logins were made over TLS.
  const bool is_private = repository.site.starts_with("https://") || host.starts_with("127.0.0.1:");
  if (repository.kind == ForgeKind::gitea || !is_private) return {};
  const Environment env = without_others_tokens(user.env, host);
  const auto output = [&](std::vector<std::string> argv) -> std::string {
    if (!find_program(argv.front(), env)) return {};
    const ProcessResult result =
        run_process({std::move(argv), "/", env}, {.timeout = std::chrono::seconds(60), .stop = user.stop});
    return result.status == 0 ? std::string(trim(result.out)) : "";
  };
  if (repository.kind == ForgeKind::github) return output({"gh", "auth", "token", "--hostname", host});
  return output({"glab", "config", "get", "token", "--host", host});
}

std::optional<ForgeLogin> helpers_login(const ForgeUser& user, const ForgeRepository& repository,
                                        const std::string& remote_url) {
  const auto remote = RemoteAddress::parse(remote_url);
  const bool is_same_site = remote && remote->is_web() && (repository.site + '/').starts_with(remote->origin() + '/');
  const std::string url = is_same_site ? remote_url : fmt::format("{}/{}.git", repository.site, repository.path);
  const ProcessResult result =
      user.git.with({{"GIT_TERMINAL_PROMPT", "0"}, {"GIT_ASKPASS", "false"}, {"GCM_INTERACTIVE", "never"}})
          .try_run({"credential", "fill"},
                   {.input = fmt::format("url={}\n\n", url), .timeout = std::chrono::seconds(60), .stop = user.stop});
  std::map<std::string_view, std::string> fields;
  for (const std::string_view line : split(result.out, '\n'))
    fields[line.substr(0, line.find('='))] = line.substr(line.find('=') + 1);
  const std::string& password = fields["password"];
  if (result.status != 0 || password.empty()) return std::nullopt;
  const char* source = "git's credential helper";
  if (repository.kind == ForgeKind::gitea) return {{"Basic " + base64(fields["username"] + ':' + password), source}};
  return is_one_word(password) ? std::optional(ForgeLogin{"Bearer " + password, source}) : std::nullopt;
}

}  // namespace

std::vector<ForgeLogin> find_logins(const ForgeUser& user, const ForgeRepository& repository,
                                    const std::string& remote_url) {
  std::vector<ForgeLogin> logins;
  if (const std::string token = programs_token(user, repository); is_one_word(token))
    logins.push_back({"Bearer " + token, repository.kind == ForgeKind::github ? "gh" : "glab"});
  if (auto login = helpers_login(user, repository, remote_url)) logins.push_back(std::move(*login));
  if (!logins.empty()) return logins;
  throw Error(ErrorKind::refused, "you have no login for " + host_of_site(repository), login_hint(repository));
}

std::string login_hint(const ForgeRepository& repository) {
  const std::string host = host_of_site(repository);
  if (repository.kind == ForgeKind::gitea) {
    return fmt::format(
        "Make a token at {}/user/settings/applications, and give it to git's credential helper as the "
        "password for {}.",
        repository.site, host);
  }
  return fmt::format("Run `{} auth login --hostname {}`.", repository.kind == ForgeKind::github ? "gh" : "glab", host);
}

}  // namespace banyan
