#include "sandbox/tools/git_secrets.h"

#include <strings.h>

#include "sandbox/credentials.h"

namespace banyan {

std::optional<GitConfigEntry> without_git_secret(GitConfigEntry entry) {
  const std::string name = entry.key.substr(entry.key.find('.') + 1);
  const std::string value = without_url_logins(entry.value);
  // A proxy that wants a login is of no use without it, and would be preferred to the one in the environment.
  if (strcasecmp(name.c_str(), "extraheader") == 0 || (name == "proxy" && value != entry.value)) return std::nullopt;
  entry.value = value;
  entry.subsection = without_url_logins(entry.subsection);
  const bool named_freely = entry.key.starts_with("alias.") || entry.key.starts_with("pretty.");
  if (is_credential(named_freely ? "" : name, value) || holds_credential(entry.subsection)) return std::nullopt;
  return entry;
}

}  // namespace banyan
