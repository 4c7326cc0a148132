#include "sandbox/credentials.h"

#include <re2/re2.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "git/config.h"

namespace banyan {
namespace {

/// In lower case, with one `_` before and after each word.
std::string delimited_words(std::string_view name) {
  std::string words = "_";
  bool after_lower = false;
  for (const unsigned char letter : name) {
    const bool in_word = std::isalnum(letter) != 0;
    if ((!in_word || (after_lower && std::isupper(letter) != 0)) && words.back() != '_') words += '_';
    if (in_word) words += static_cast<char>(std::tolower(letter));
    after_lower = std::islower(letter) != 0;
  }
  return words.back() == '_' ? words : words + '_';
}

bool is_switch_or_path(std::string_view value) {
  static const RE2 plain(R"((?i)\d?|true|false|yes|no|on|off|none|(~|\.|\.\.)/.*)", RE2::Latin1);
  if (RE2::FullMatch(std::string(value), plain)) return true;
  // A key in base64 may begin with a slash too.
  return value.starts_with('/') && !value.starts_with("//") && entry_exists(value.substr(0, value.find('/', 1)));
}

/// The length of the login, with its `@`, at the start of what follows `://`; 0 if it is no secret.
std::size_t secret_login_length(std::string_view rest) {
  static const RE2 host_and_port(R"((\[[^\]]*\]|[^:]*)(:\d*)?)", RE2::Latin1);
  static const RE2 token(R"([\w.~%=+-]{20,})", RE2::Latin1);
  std::string_view address = rest.substr(0, std::min(rest.find_first_of(" \t\r\n\"<>"), rest.find("://")));
  // People leave a slash in a password unescaped.
  const std::string_view authority = address.substr(0, address.find('/'));
  if (authority.find('@') != std::string_view::npos || RE2::FullMatch(std::string(authority), host_and_port)) {
    address = authority;
  }
  const std::size_t at = address.rfind('@');
  if (at == std::string_view::npos) return 0;
  const std::size_t colon = std::min(address.find(':'), at);
  const std::string user(address.substr(0, colon));
  const bool is_token = RE2::FullMatch(user, token) && user.find_first_of("0123456789") != std::string::npos;
  return colon + 1 < at || is_token ? at + 1 : 0;
}

bool has_known_credential(const std::string& text) {
  static const RE2 known_form(
      R"((^|[^\w/.-])(gh[pousr]_\w{30}|github_pat_\w{20}|glpat-[\w-]{20}|npm_[A-Za-z0-9]{36}|pypi-[\w-]{50}|)"
      R"(sk-(ant|proj|or)-[\w-]{20}|sk_live_\w{20}|xox[abprs]-[\w-]{20}|hf_[A-Za-z]{34}|AIza[\w-]{35}))"
      R"(|PRIVATE KEY( BLOCK)?-----|(?i:authorization["']?[:=] ?["']?(bearer|basic|token)( |%20)[^\s$]))",
      RE2::Latin1);
  return RE2::PartialMatch(text, known_form);
}

bool assigns_credential(const std::string& text) {
  static const RE2 may_assign("(?i)pass|pwd|token|secret|key|auth", RE2::Latin1);
  static const RE2 assignment(R"re(([\w.-]+)(?:"?[ \t]*=[ \t]*["']?|"\s*:\s*"|:[ \t]+["']?|>)([^\s"'<&;:=]{4,}))re",
                              RE2::Latin1);
  if (!RE2::PartialMatch(text, may_assign)) return false;
  re2::StringPiece rest(text);
  for (std::string name, value; RE2::FindAndConsume(&rest, assignment, &name, &value);) {
    if (!value.starts_with('$') && names_credential(name) && !is_switch_or_path(value)) return true;
  }
  return false;
}

}  // namespace

bool names_credential(std::string_view name) {
  static const RE2 secret(
      "(token|secret|password|passwd|passphrase|(api|access|secret|private|account)key)\\d*_|"
      "_(pass|sshpass|smtppass|pat|auth|authorization|credentials?|creds|secrets|cookie|jwt|bearer|webhook)_|"
      "._pwd_$|._key_(\\d+_)?$|_(api|access|private|master|license)_keys?_|^_(op|bw)_session_|^_sonar_login_$");
  static const RE2 about_one(
      "_(file|path|dir|home|store|sock|socket|host|port|domain|endpoint|issuer|audience|scopes?|region|user|username|"
      "email|name|type|method|mode|format|algorithm|backend|helper|providers?|cmd|command|length|size|limit|count|"
      "budget|ttl|timeout|expiry|expiration|ms|seconds|enabled|version)_$|"
      "_(auth|token|jwt)_(\\w+_)?ur[il]_$|_(public|publishable|max|truststore|trust_store)_|"
      "_(cache|sort|partition|gpg|starship_session)_key_$|^_git_config_key_");
  const std::string words = delimited_words(name);
  return RE2::PartialMatch(words, secret) && !RE2::PartialMatch(words, about_one);
}

bool holds_credential(std::string_view text) {
  const std::string whole(text);
  return has_known_credential(whole) || without_url_logins(text) != text || assigns_credential(whole);
}

bool is_credential(std::string_view name, std::string_view value) {
  return (names_credential(name) && !is_switch_or_path(value)) || holds_credential(value);
}

std::string without_url_logins(std::string_view text) {
  std::string kept;
  for (std::size_t at = text.find("://"); at != std::string_view::npos; at = text.find("://")) {
    kept += text.substr(0, at + 3);
    text.remove_prefix(at + 3);
    text.remove_prefix(secret_login_length(text));
  }
  return kept.append(text);
}

bool is_place_of_credentials(const fs::path& path, const Caller& caller) {
  static const RE2 harmless(R"(known_hosts|allowed_signers|.*\.pub)", RE2::Latin1);
  static const RE2 secret_file(
      R"((?i)id_(rsa|dsa|ecdsa|ed25519).*|.*\.(key|p12|pfx|jks|keystore|ppk|kdbx)|.*(key|private).*\.pem|\.env(\..*)?|)"
      R"([._]netrc|\.npmrc|\.pypirc|\.pgpass|(.*[._-])?(credentials?|tokens?|secrets?|auth)(\.(json|toml|ya?ml|ini|txt))?)",
      RE2::Latin1);
  const fs::path home = caller.home();
  if (has_known_credential(read_git_file(path))) return true;
  if (RE2::FullMatch(path.filename().native(), harmless) || path == home / ".ssh/config") return false;
  const fs::path keyring = normal_path(variable(caller.env, "GNUPGHOME"));
  if (is_within(path, keyring) || is_within(keyring, path)) return true;
  if (RE2::FullMatch(path.filename().native(), secret_file)) return true;
  constexpr std::string_view places =
      ".ssh .gnupg .aws .azure .kube .docker/config.json .password-store .local/share/keyrings .config/gh .config/hub "
      ".config/glab-cli .config/gcloud .config/op .config/sops .config/rclone .config/git/credentials "
      ".config/git/config .gitconfig .config/pip .pip .config/uv .config/pnpm .config/go/env .yarnrc .yarnrc.yml "
      ".bunfig.toml .condarc .cargo/credentials .cargo/config.toml .m2/settings.xml .m2/settings-security.xml "
      ".gradle/gradle.properties .gem/credentials .terraform.d .my.cnf .claude .claude.json .codex .gemini .qwen "
      ".local/share/opencode .mozilla .config/google-chrome .config/chromium";
  return std::ranges::any_of(split(places, ' '), [&](std::string_view place) {
    return is_within(path, home / place) || is_within(home / place, path);
  });
}

}  // namespace banyan
