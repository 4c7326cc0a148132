#pragma once

#include "tty/styled_text.h"

namespace banyan {

struct RenderedBlock {
  StyledLines lines;
  std::size_t first_line = 0;  // of the source, from 0
  std::size_t settled = 0;     // so many of `lines` stay as they are, whatever lines follow in the source
};

/// GitHub's Markdown as lines of at most `columns`, one entry for each outermost block. Code is neither wrapped nor
/// indented, so that it can be copied. HTML is shown as it was written.
std::vector<RenderedBlock> render_markdown(std::string_view source, std::size_t columns);

}  // namespace banyan
