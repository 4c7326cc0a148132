#pragma once

#include <string>
#include <string_view>

#include "os/caller.h"

// Telling a credential from an ordinary setting, for variables and for the files of any tool alike.
namespace banyan {

/// By its words: `NPM_TOKEN`, `_authToken` and `signing.password`, but not `MAX_TOKENS` or `SSH_AUTH_SOCK`.
bool names_credential(std::string_view name);

/// Whether a text has a password in a URL, a token of a well-known form, a private key, or `password=...` in it.
bool holds_credential(std::string_view text);

/// Either of the above. Whatever its name, a value that is empty, a switch or a path is none.
bool is_credential(std::string_view name, std::string_view value);

/// With each URL's login taken out, if it has a password or is a token.
std::string without_url_logins(std::string_view text);

/// Whether a path is, lies in or holds one of the places where keys and tokens are kept. No hint may offer it.
bool is_place_of_credentials(const fs::path& path, const Caller& caller);

}  // namespace banyan
