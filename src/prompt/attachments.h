#pragma once

#include <functional>

#include "prompt/mention.h"
#include "prompt/sources.h"

namespace banyan {

/// What the mentions of one prompt stand for.
struct Attachments : PromptPart {
  std::vector<fs::path> files;      // canonical, for the conditions of rules
  std::vector<std::string> images;  // their bytes

  /// How many bytes the next one may have.
  std::size_t room() const;
};

/// Attaches `@git-changes` or a commit, which takes a session's sandbox.
using GitAttacher = std::function<void(const Mention&, Attachments&)>;

/// Throws at the first mention that cannot be resolved.
Attachments attach_mentions(const PromptSources& sources, std::string_view prompt, const GitAttacher& attach_git);

}  // namespace banyan
