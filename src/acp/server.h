#pragma once

#include "acp/editor.h"

namespace banyan {

/// Serves an editor as an ACP agent until the input ends.
void serve_acp(int in, int out, EditorSetup setup);

}  // namespace banyan
