#pragma once

#include "tty/markdown.h"

namespace banyan {

/// Renders Markdown that arrives in pieces. A terminal's history cannot be changed, so a line is handed out only once
/// nothing that follows can alter it; until then it is part of the preview. The result is the same however the text
/// was cut.
class MarkdownStream {
 public:
  /// The lines that are now final.
  StyledLines add(std::string_view piece, std::size_t columns);
  StyledLines preview() const;
  /// The remaining lines. The next piece begins another text.
  StyledLines finish();

 private:
  /// Those of the blocks' lines that are not yet handed out, of the last block only `of_last`.
  StyledLines news_in(const std::vector<RenderedBlock>& blocks, std::size_t of_last) const;
  StyledLines settle();

  std::string source_;  // from the start of the block that is still open
  std::size_t columns_ = 0;
  std::size_t handed_out_ = 0;  // of that block's lines
  bool needs_gap_ = false;      // before that block
};

}  // namespace banyan
