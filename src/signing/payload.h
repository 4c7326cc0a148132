#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace banyan {

/// The committer of a commit or the tagger of a tag, as `Name <address>`. Nothing unless the bytes are one of those,
/// well formed, so that the signature cannot serve for anything else.
std::optional<std::string> signatory_of(std::string_view payload);

}  // namespace banyan
