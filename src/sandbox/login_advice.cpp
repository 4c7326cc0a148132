#include "sandbox/login_advice.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "sandbox/grant_command.h"
#include "sandbox/withheld_variables.h"

namespace banyan {
namespace {

bool has_word(const std::string& output, std::string_view word, bool any_case) {
  const std::string pattern =
      fmt::format(R"({}(^|[^\w]){}($|[^\w]))", any_case ? "(?i)" : "", RE2::QuoteMeta(std::string(word)));
  return RE2::PartialMatch(output, RE2(pattern, RE2::Latin1));
}

/// What a failing program would call the service that a variable is for.
std::string_view service_of(std::string_view name, const std::string& output) {
  if (name.starts_with("AWS_") && output.find("Unable to locate credentials") != std::string::npos)
    return "credentials";
  if (name.starts_with("GH_")) return "github";
  if (name == "NODE_AUTH_TOKEN") return "npm";
  return name == "PGPASSWORD" ? "fe_sendauth" : name.substr(0, name.find('_', 1));
}

}  // namespace

std::optional<std::string> advise_on_login(std::string_view output_bytes, const SandboxPolicy& policy) {
  static const RE2 refused(
      R"((?i)\bE40[13]\b|ENEEDAUTH|(http|status|error|code|got|get)\b.{0,40}\b40[13]\b|unauthori[sz]ed|)"
      R"(authentication (failed|required)|no authentication|could not read (username|password)|no password supplied|)"
      R"((locate|load|find|invalid|bad|missing|no) (any )?credentials|no token found|User for \S+:)",
      RE2::Latin1);
  static const RE2 lacks_address(
      R"((?i)invalid (url|uri|dsn)|(parse|parsing) .{0,20}\b(url|uri|dsn)\b|connection ?string|\buri. parameter|)"
      R"(password must be a string|no password supplied|password authentication failed|access denied for user|NOAUTH)",
      RE2::Latin1);
  static const RE2 of_npm(R"(npm (error|ERR!)|ERR_PNPM_|YN00\d\d)", RE2::Latin1);
  static const RE2 of_package_manager(R"((?i)\b(pip|uv|cargo|yarn|maven|gradle|pypi|index)\b|User for )", RE2::Latin1);
  const std::string output(output_bytes);
  const std::vector<std::string> withheld = withheld_variables(policy);
  const auto those = [&](const auto& is_meant) {
    std::vector<std::string> names;
    std::ranges::copy_if(withheld, std::back_inserter(names), is_meant);
    return names;
  };
  const bool was_refused = RE2::PartialMatch(output, refused);
  auto names = those([&](const std::string& name) { return has_word(output, name, false); });
  if (names.empty() && was_refused) {
    names = those([&](const std::string& name) { return has_word(output, service_of(name, output), true); });
  }
  // A program that misses an address seldom names its variable.
  if (names.empty() && RE2::PartialMatch(output, lacks_address)) {
    names = those(
        [&](const std::string& name) { return variable(policy.caller.env, name).find("://") != std::string::npos; });
  }
  if (!names.empty()) {
    return fmt::format("The sandbox withholds {}. If that is the cause, run {} outside the sandbox.",
                       printable(join(names, ", ")), variables_grant_command(names, policy.settings));
  }
  if (!was_refused) return std::nullopt;
  const std::string others =
      withheld.empty() ? "" : fmt::format(" It withholds {}.", printable(join_some(withheld, 8)));
  if (RE2::PartialMatch(output, of_npm)) {
    return fmt::format(
        "The sandbox has ~/.npmrc without its tokens.{} Install outside it, or write `_authToken=${{NPM_TOKEN}}` "
        "there, "
        "set that variable to a token that can only read, and run {}.",
        others, grant_command("variable", "NPM_TOKEN", policy.settings));
  }
  if (withheld.empty() && !RE2::PartialMatch(output, of_package_manager)) return std::nullopt;
  return fmt::format(
      "If a login is missing: the sandbox has your settings without their tokens.{} {} lets a variable through.",
      others, grant_command("variable", "NAME", policy.settings));
}

}  // namespace banyan
