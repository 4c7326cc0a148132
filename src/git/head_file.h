#pragma once

#include "git/repository.h"

namespace banyan {

/// The commit of HEAD, from the repository's files; empty before the first. Nothing if only git can tell, as in a
/// reftable or through a link. Runs nothing.
std::optional<std::string> head_from_files(const Repository& repository);

}  // namespace banyan
