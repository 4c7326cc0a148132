#pragma once

#include "git/repository.h"

namespace banyan {

/// The commit of HEAD, from the repository's files; empty before the first. Nothing if only git can tell, as in a
/// reftable or through a link. Runs nothing.
std::optional<std::string> head_from_files(const Repository& repository);

/// The same for a ref with this full name; empty if there is none.
std::optional<std::string> ref_from_files(const fs::path& common_dir, const std::string& name);

}  // namespace banyan
