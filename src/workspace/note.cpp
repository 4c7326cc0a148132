#include "workspace/note.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "workspace/root_tree.h"

namespace banyan {
namespace {

constexpr std::string_view start_marker = "<!-- banyan:context start";
constexpr std::string_view end_marker = "<!-- banyan:context end -->";

struct NoteBlock {
  std::size_t begin = 0;
  std::size_t body_begin = 0;
  std::size_t body_end = 0;
  std::size_t end = 0;  // past the end marker's line end
  std::string_view marker;
};

Error broken_note(const std::string& file_name, std::size_t line, std::string_view problem) {
  return {ErrorKind::refused, fmt::format("{}:{}: {}", file_name, line, problem),
          fmt::format("Nothing was changed. The note must run once from a `{} ...` line to a `{}` line: repair it or "
                      "delete it, then try again.",
                      start_marker, end_marker)};
}

std::optional<NoteBlock> find_note(std::string_view content, const std::string& file_name) {
  std::optional<NoteBlock> block;
  std::size_t number = 0;
  std::size_t start_number = 0;
  for (const std::string_view line : split(without_bom(content), '\n')) {
    ++number;
    const auto begin = static_cast<std::size_t>(line.data() - content.data());
    const std::size_t end = std::min(begin + line.size() + 1, content.size());
    if (line.starts_with(start_marker)) {
      if (block) throw broken_note(file_name, number, "Banyan's note has a second start marker");
      if (!line.substr(start_marker.size()).starts_with(" v1 ")) {
        throw broken_note(file_name, number, "the note's start marker is damaged, or from a newer Banyan");
      }
      block = NoteBlock{.begin = begin, .body_begin = end, .marker = line};
      start_number = number;
    } else if (line.starts_with(end_marker) && trim(line) == end_marker) {
      if (!block || block->end != 0) throw broken_note(file_name, number, "the note's end marker has no start marker");
      block->body_end = begin;
      block->end = end;
    }
  }
  if (block && block->end == 0) throw broken_note(file_name, start_number, "the note's start marker has no end marker");
  return block;
}

std::string with_line_ends(std::string_view text, bool crlf) {
  std::string converted;
  for (const char c : text) {
    if (c == '\n' && crlf) converted += '\r';
    converted += c;
  }
  return converted;
}

std::string append_note(const std::optional<std::string>& content, const std::string& body) {
  const std::string before = content.value_or("");
  const auto first_end = before.find('\n');
  const bool crlf = first_end != std::string::npos && first_end > 0 && before[first_end - 1] == '\r';
  const std::size_t gap = without_bom(before).empty() ? 0 : before.ends_with('\n') ? 1 : 2;
  return before + with_line_ends(fmt::format("{}{} v1 gap={}{} -->\n{}{}\n", std::string(gap, '\n'), start_marker, gap,
                                             content ? "" : " created", body, end_marker),
                                 crlf);
}

std::optional<std::string> remove_note(std::string_view content, const NoteBlock& block) {
  std::string_view before = content.substr(0, block.begin);
  const std::string_view after = content.substr(block.end);
  const std::string line_end = block.marker.ends_with('\r') ? "\r\n" : "\n";
  const auto says = [&](std::string_view word) { return block.marker.find(word) != std::string_view::npos; };
  // The gap goes only if it is still a blank line, and never so that two of the user's lines become one.
  const bool blank_line_before = before.ends_with("\n" + line_end);
  if (blank_line_before && !says("gap=0")) before.remove_suffix(line_end.size());
  if (blank_line_before && says("gap=2") && after.empty() && before.ends_with(line_end)) {
    before.remove_suffix(line_end.size());
  }
  if (says(" created") && without_bom(before).empty() && after.empty()) return std::nullopt;
  return std::string(before).append(after);
}

/// On one line, and unable to end the code span or to start a comment.
std::string note_text(std::string_view text) {
  std::string shown;
  for (const char c : printable(text)) shown += c == '\n' ? "\\n" : c == '`' ? "\\x60" : std::string(1, c);
  return shown;
}

}  // namespace

std::string note_body(const fs::path& primary, const std::vector<Workspace>& workspaces) {
  std::string list;
  for (const Workspace& workspace : workspaces) {
    if (workspace.primary().path != primary || workspace.context_roots.empty()) continue;
    for (const auto& [depth, root, role] : root_tree(workspace)) {
      const std::string standing = root->path == primary ? "this project" : std::string(role);
      list += fmt::format("{}- `{}` at `{}`: {}{}\n", std::string(depth * 2, ' '), note_text(root->name),
                          note_text(root->path.lexically_relative(primary).string()), standing,
                          root->writable ? "" : ", read-only");
    }
  }
  if (list.empty()) return list;
  return "## Related source\n\n"
         "Read the real source in these folders instead of guessing at it or reading an installed copy. Paths are\n"
         "relative to this project's top folder; pass over one that is not on this machine. Banyan rewrites this "
         "note.\n\n" +
         list;
}

std::string body_of_note(std::string_view content) {
  const auto block = find_note(content, "");
  std::string body(block ? content.substr(block->body_begin, block->body_end - block->body_begin) : "");
  std::erase(body, '\r');
  return body;
}

std::optional<std::string> with_note(const std::optional<std::string>& content, const std::string& body,
                                     const std::string& file_name) {
  const auto block = content ? find_note(*content, file_name) : std::nullopt;
  if (!block) return body.empty() ? content : append_note(content, body);
  if (body.empty()) return remove_note(*content, *block);
  return content->substr(0, block->body_begin) + with_line_ends(body, block->marker.ends_with('\r')) +
         content->substr(block->body_end);
}

}  // namespace banyan
