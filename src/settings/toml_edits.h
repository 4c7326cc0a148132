#pragma once

#include <string>

#include "settings/toml_outline.h"

// Edits of a valid TOML text, which follow its layout and keep its comments.
namespace banyan {

/// With the value at the end of the array at `path`, which is made if there is none.
std::string with_toml_item(std::string text, const TomlPath& path, const std::string& value);

/// Without the item of that index in the array at `path`.
std::string without_toml_item(std::string text, const TomlPath& path, std::size_t index);

/// With another name for the last part of `path`, wherever that is written.
std::string with_toml_key_renamed(std::string text, const TomlPath& path, const std::string& name);

}  // namespace banyan
