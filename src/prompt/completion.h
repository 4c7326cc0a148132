#pragma once

#include "index/fuzzy_files.h"
#include "prompt/sources.h"

namespace banyan {

struct Completion {
  std::size_t start = 0;                // a candidate replaces the text from this byte on
  std::vector<std::string> candidates;  // whole mentions, the best first
  std::size_t left_out = 0;
};

struct CompletionFiles {
  FileTables& tables;
  std::function<FileLabels()> changed;  // asked only when files are ranked
};

/// For the text before the cursor. Nothing unless it ends in the beginning of a mention.
std::optional<Completion> complete_mention(const PromptSources& sources, const CompletionFiles& files,
                                           std::string_view text);

}  // namespace banyan
