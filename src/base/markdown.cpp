#include "base/markdown.h"

#include "base/text.h"

namespace banyan {

bool CodeFence::take(std::string_view line) {
  line = trim(line);
  const bool marked = line.starts_with("```") || line.starts_with("~~~");
  const std::string_view run = marked ? line.substr(0, line.find_first_not_of(line.front())) : "";
  if (is_open()) {
    if (run == line && run.starts_with(opener_)) opener_.clear();
    return true;
  }
  if (dialect_ == Dialect::openspec || line.find('`', run.size()) == std::string_view::npos) opener_ = run;
  return is_open();
}

std::string fence_for(std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += '`';
  return fence;
}

}  // namespace banyan
