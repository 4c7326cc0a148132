#pragma once

#include "signing/signing_call.h"
#include "signing/signing_settings.h"

// Calls gpg, ssh-keygen or what the user has set in their place, with the arguments that git gives them.
// `scratch` is a directory that no sandbox shows.
namespace banyan {

/// Throws unless the payload is a commit or a tag of the user's own, and the program signs it.
ProcessResult sign_as_user(const SigningCall& call, const SigningSettings& settings, const fs::path& scratch,
                           const std::stop_token& stop);

/// With the user's keyring, or allowed signers and revoked keys. A bad signature is a result like any other.
ProcessResult verify_as_user(const SigningCall& call, const SigningSettings& settings, const fs::path& scratch,
                             const std::stop_token& stop);

}  // namespace banyan
