#pragma once

#include "acp/editor_paths.h"

namespace banyan {

struct EditorPrompt {
  std::string text;
  std::vector<std::string> images;  // as base64
};

/// A link to a file in the roots becomes a mention. Contents that the editor embeds, which may be unsaved, are quoted
/// after the user's words.
EditorPrompt prompt_from_blocks(const json::array& blocks, const EditorPaths& paths);

}  // namespace banyan
