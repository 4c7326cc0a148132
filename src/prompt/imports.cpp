#include "prompt/imports.h"

#include <algorithm>

#include "base/markdown.h"
#include "base/text.h"

namespace banyan {
namespace {

/// Each fenced line becomes an empty one.
std::string without_fenced_code(std::string_view markdown) {
  std::string prose;
  CodeFence fence;
  for (const std::string_view line : split(markdown, '\n')) prose.append(fence.take(line) ? "" : line) += '\n';
  return prose;
}

/// Past the code span that opens at `start`, or past its backticks if the paragraph does not close it.
std::size_t past_code_span(std::string_view prose, std::size_t start) {
  const auto run_end = [&](std::size_t at) { return prose.find_first_not_of('`', at); };
  const std::size_t opened = run_end(start);
  const std::string_view paragraph = prose.substr(0, prose.find("\n\n", opened));
  for (std::size_t at = paragraph.find('`', opened); at < paragraph.size(); at = paragraph.find('`', run_end(at))) {
    if (run_end(at) - at == opened - start) return run_end(at);
  }
  return opened;
}

bool is_blank_byte(char byte) { return byte == ' ' || byte == '\t' || byte == '\n'; }

}  // namespace

std::vector<std::string> imported_paths(std::string_view markdown) {
  if (markdown.find('@') == std::string_view::npos) return {};
  const std::string prose = without_fenced_code(markdown);  // ends in a newline
  const std::size_t last_comment_end = prose.rfind("-->");
  std::vector<std::string> paths;
  for (std::size_t at = 0; at < prose.size();) {
    if (prose[at] == '`') {
      at = past_code_span(prose, at);
    } else if (prose.compare(at, 4, "<!--") == 0 && last_comment_end != std::string::npos && at < last_comment_end) {
      at = prose.find("-->", at);
    } else if (prose[at] == '@' && (at == 0 || is_blank_byte(prose[at - 1]))) {
      std::string path;
      for (++at; !is_blank_byte(prose[at]) && prose[at] != '`'; ++at) {
        if (prose.compare(at, 2, "\\ ") == 0) ++at;
        path += prose[at];
      }
      path.resize(std::min(path.find('#'), path.size()));
      if (!path.empty()) paths.push_back(std::move(path));
    } else {
      ++at;
    }
  }
  return paths;
}

}  // namespace banyan
