#pragma once

#include <functional>
#include <string>

#include "git/repository.h"
#include "index/ignore.h"
#include "os/caller.h"

// Reads the files that hold ignore rules.
namespace banyan {

/// Is told of a file whose rules could not be used, and why.
using OnUnusedRules = std::function<void(const fs::path& file, const std::string& cause)>;

/// The rules at the top of a repository or a plain folder, before its own `.gitignore`.
IgnoreRules first_rules(const fs::path& top, const std::optional<Repository>& repository, const Caller& caller,
                        const OnUnusedRules& unused);

/// Like git, this does not follow a `.gitignore` that is a link.
IgnoreRules with_gitignore(const IgnoreRules& rules, const Fd& directory, const fs::path& path,
                           const OnUnusedRules& unused);

/// The rules in `start`, before its own `.gitignore`. Outside a repository they begin at `plain_top`.
IgnoreRules rules_above(const fs::path& start, const fs::path& plain_top, const Caller& caller,
                        const OnUnusedRules& unused);

/// Whether the rules hide a folder beneath `top`, or one on the way to it.
bool is_ignored_folder(const fs::path& folder, const fs::path& top, const Caller& caller);

}  // namespace banyan
