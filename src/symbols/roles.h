#pragma once

#include <optional>

#include "symbols/symbol.h"

namespace banyan {

/// The format of a tag that `symbol_from_tag` reads, for `--_xformat`.
inline constexpr std::string_view tag_format = "%n\t%l\t%K\t%p\t%f\t%s\t%N";

/// Nothing for what defines no name of the program's own, such as an import under another name.
std::optional<Symbol> symbol_from_tag(std::string_view tag);

}  // namespace banyan
