#pragma once

#include <optional>
#include <string>

namespace banyan {

/// The content of a login file, or nothing if there is none.
using LoginText = std::optional<std::string>;

/// The user's login with what the copy has gained since both were `baseline`.
///
/// Only gains count. An agent whose refresh is refused blanks or drops its tokens, though the refusal often means just
/// that another process has spent the token and saved a new one. So no text of the user's is replaced by none, entry by
/// entry: a refreshed token still comes through beside a blanked one. Where both sides have gained, the user's wins.
LoginText merge_login(const LoginText& baseline, const LoginText& user, const LoginText& copy);

/// A file that is being written in place is not, yet. Some logins are encrypted, and so not JSON.
bool is_whole_login(const std::string& text);

}  // namespace banyan
