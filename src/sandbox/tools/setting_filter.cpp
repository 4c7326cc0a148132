#include "sandbox/tools/setting_filter.h"

#include <re2/re2.h>

#include "sandbox/credentials.h"

namespace banyan {
namespace {

/// Matches the last part of a key, in any of the tools' spellings: `cache-folder`, `cacheFolder`.
std::string key_ending(std::string_view names) { return "(?i)(.*\\.|--)?(" + std::string(names) + ")"; }

}  // namespace

std::optional<std::string> SettingFilter::pass(std::string_view key, const std::string& value) {
  auto passed = decide(key, value);
  if (passed != value) changed_ = true;
  return passed;
}

std::optional<std::string> SettingFilter::decide(std::string_view key, const std::string& value) {
  static const RE2 logs_in(key_ending("client-?cert|cert-?file|key-?file|https(Cert|Key)FilePath|token-?helper"));
  static const RE2 proxy(key_ending("(https?-?)?proxy"));
  static const RE2 read(key_ending(
      "ca-?file|cert|(proxy-)?cainfo|(https)?caFilePath|trustStore|constraint|find-links|yarn-?path|local-registry|"
      "directory|java\\.home|jdkHome"));
  static const RE2 cache(key_ending(
      "cache|(cache|store|state|logs|target|build)-?dir|(cache|global)-?folder|yarn-offline-mirror|localRepository|"
      "GO(PATH|MODCACHE|CACHE|TMPDIR)"));
  const std::string name(key);
  if (RE2::FullMatch(name, logs_in)) return std::nullopt;
  if (is_credential(key, value) && !is_secret_only_by_reference(key, value)) {
    std::string address = without_url_logins(value);
    // A proxy that wants a login is of no use without it, and would be preferred to the one in the environment.
    if (is_credential(key, address) || RE2::FullMatch(name, proxy)) return std::nullopt;
    return address;
  }
  if (RE2::FullMatch(name, read)) return provide_(value, PathUse::reads);
  return RE2::FullMatch(name, cache) ? provide_(value, PathUse::caches) : value;
}

bool SettingFilter::is_secret_only_by_reference(std::string_view key, const std::string& value) {
  static const RE2 reference(R"(\$\{(?:env\.)?(\w+)(?:\?|:?-)?\})", RE2::Latin1);
  std::set<std::string> names;
  re2::StringPiece rest(value);
  for (std::string name; RE2::FindAndConsume(&rest, reference, &name);) {
    if (!env_.contains(name)) return false;
    names.insert(name);
  }
  std::string literal = value;
  RE2::GlobalReplace(&literal, reference, "");
  if (is_credential(key, literal)) return false;
  variables_.merge(names);
  return true;
}

}  // namespace banyan
