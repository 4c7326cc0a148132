#include "sandbox/private_keys.h"

#include "git/config.h"

namespace banyan {

bool holds_private_keys(const fs::path& path, const Caller& caller) {
  const fs::path ssh = caller.home() / ".ssh";
  const std::string name = path.filename();
  const bool is_public =
      name == "known_hosts" || name == "config" || name == "allowed_signers" || name.ends_with(".pub");
  if (is_within(ssh, path) || (is_within(path, ssh) && !is_public)) return true;
  for (const fs::path& keyring : {caller.home() / ".gnupg", normal_path(variable(caller.env, "GNUPGHOME"))}) {
    if (keyring.is_absolute() && (is_within(path, keyring) || is_within(keyring, path))) return true;
  }
  const std::string content = read_git_file(path);
  return content.find(" PRIVATE KEY-----") != std::string::npos ||
         content.find(" PRIVATE KEY BLOCK-----") != std::string::npos;
}

}  // namespace banyan
