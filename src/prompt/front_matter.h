#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace banyan {

/// A rule or skill file: the keys that Banyan knows of its front matter, and the rest of its text.
struct Document {
  std::string name;
  std::string description;                        // on one line
  std::optional<std::vector<std::string>> paths;  // `paths`, `globs` and `applyTo` together
  std::optional<bool> always_apply;
  bool for_model = true;  // false under `disable-model-invocation`
  std::string body;
};

/// The text has LF line ends and no BOM. Throws if it has front matter that cannot be understood.
Document parse_document(std::string_view text);

}  // namespace banyan
