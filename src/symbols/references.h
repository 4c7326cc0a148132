#pragma once

#include "symbols/symbol.h"

namespace banyan {

/// The sorted names that a source file uses and does not define. Comments are passed over as far as that can be done
/// without knowing the language.
std::vector<NameKey> referenced_names(std::string_view source, const std::vector<NameKey>& defined);

}  // namespace banyan
