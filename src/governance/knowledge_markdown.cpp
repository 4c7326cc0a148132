#include "governance/knowledge_markdown.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/markdown.h"
#include "base/text.h"
#include "files/text_file.h"

namespace banyan {
namespace {

constexpr int knowledge_format = 1;
constexpr std::string_view banyan_comment = "<!-- banyan ";

/// What follows a marker and its white space, which may be the no-break spaces of text that was pasted.
std::optional<std::string> text_after(const RE2& marker, std::string_view line) {
  re2::StringPiece rest(line.data(), line.size());
  return RE2::Consume(&rest, marker) ? std::optional(std::string(rest.data(), rest.size())) : std::nullopt;
}

std::optional<std::string> title_in(std::string_view line) {
  static const RE2 marker(R"(#[ \t\x{A0}]+)");
  return text_after(marker, line);
}

std::optional<std::string> section_heading_in(std::string_view line) {
  static const RE2 marker(R"( {0,3}##[ \t\x{A0}]+)");
  return text_after(marker, line);
}

std::optional<std::string> list_item_in(std::string_view line) {
  static const RE2 marker(R"((?:[-*+]|\d{1,9}[.)])[ \t\x{A0}]+)");
  return text_after(marker, line);
}

/// None unless the whole line is a label and a list of places.
std::vector<std::string> evidence_named_in(std::string_view line) {
  static const RE2 label(R"((?i)\s*(?:[-*] )?[*_]{0,2}evidence[*_]{0,2}:[*_]{0,2}[ \t\x{A0}]+)");
  static const RE2 place(R"((?:`(.+?)`|([^\s`]+:\d+(?:-\d+)?))(?:,? and |[,;][ \t\x{A0}]*|\.?\s*$))");
  const auto list = text_after(label, line);
  if (!list) return {};
  std::vector<std::string> references;
  re2::StringPiece rest(*list);
  for (std::string quoted, bare; RE2::Consume(&rest, place, &quoted, &bare);) references.push_back(quoted + bare);
  return rest.empty() ? references : std::vector<std::string>();
}

/// Whether a line of an entry's text needs a backslash before it, lest it be read as part of the format.
bool looks_like_format(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of('\\'), line.size()));
  return title_in(line) || section_heading_in(line) || line.starts_with(banyan_comment) || CodeFence().take(line) ||
         !evidence_named_in(line).empty();
}

std::string entry_text_as_markdown(std::string_view text) {
  auto lines = split(text, '\n');
  std::string written = fmt::format("## {}\n", lines.front());
  lines.erase(lines.begin());
  CodeFence fence;
  for (const auto line : lines) fence.take(line);
  const bool balanced = !fence.is_open();
  for (const auto line : lines) {
    const bool is_code = balanced && fence.take(line);
    written += fmt::format("{}{}\n", !is_code && looks_like_format(line) ? "\\" : "", line);
  }
  return written;
}

std::string evidence_as_markdown(const WrittenEvidence& evidence) {
  const Evidence& recorded = evidence.recorded;
  return fmt::format("\nEvidence: `{0}`\n{1}lines {2} {3} {4} {5} -->\n{6}\n{7}{6}\n", evidence.reference,
                     banyan_comment, recorded.copies, recorded.above, recorded.below, recorded.file_size,
                     fence_for(recorded.content), recorded.content);
}

class KnowledgeParser {
 public:
  void take(std::string_view line) {
    ++line_;
    const bool was_open = fence_.is_open();
    if (fence_.take(line)) return take_code(line, was_open);
    if (const auto heading = section_heading_in(line)) return begin(Form::section, *heading);
    if (const auto title = title_in(line)) return begin(Form::title, *title);
    if (line.starts_with(banyan_comment)) return take_comment(std::string(trim(line)));
    if (auto references = evidence_named_in(line); !references.empty()) {
      for (std::string& reference : references) entry_.evidence.push_back({std::move(reference)});
      content_due_ = false;
      return;
    }
    if (form_ == Form::bullet || is_bare_title()) {
      if (const auto item = list_item_in(line)) return begin(Form::bullet, *item);
    }
    if (!trim(line).empty()) content_due_ = false;
    add_text(line.starts_with('\\') && looks_like_format(line) ? line.substr(1) : line);
  }

  std::vector<WrittenEntry> finish() {
    if (fence_.is_open()) {
      throw Error(ErrorKind::usage, fmt::format("the entry at line {} has a code fence with no end", entry_.line));
    }
    begin(Form::title, "");
    return std::move(entries_);
  }

 private:
  enum class Form { title, section, bullet };

  bool is_bare_title() const { return form_ == Form::title && !has_body_ && entry_.evidence.empty(); }

  void begin(Form form, std::string_view first_line) {
    static const RE2 closing_rule(R"(\n\s*\n---\s*\z)");
    if (entry_.id.empty()) RE2::Replace(&entry_.text, closing_rule, "");
    entry_.is_loose = form_ == Form::title;
    if (!is_bare_title()) entries_.push_back(std::move(entry_));
    entry_ = {.text = std::string(first_line), .line = line_};
    form_ = form;
    has_body_ = content_due_ = false;
  }

  void add_text(std::string_view line) {
    entry_.text.append("\n").append(line);
    has_body_ = has_body_ || !trim(line).empty();
  }

  void take_code(std::string_view line, bool was_open) {
    if (!content_due_) return add_text(line);
    if (was_open && fence_.is_open()) entry_.evidence.back().recorded.content.append(line) += '\n';
    content_due_ = fence_.is_open();
  }

  void take_comment(const std::string& line) {
    static const RE2 format(R"(<!-- banyan knowledge (\d+) -->)");
    static const RE2 entry(R"(<!-- banyan entry ([km]-[0-9a-z]{1,20}) (\d{1,13})(?: of (.+))? -->)");
    static const RE2 lines(R"(<!-- banyan lines (\d+) (\d+) (\d+) (\d+) -->)");
    if (int version = 0; RE2::FullMatch(line, format, &version)) {
      if (version <= knowledge_format) return;
      throw Error(ErrorKind::refused, "the file is from a newer Banyan", "Upgrade Banyan.");
    }
    if (RE2::FullMatch(line, entry, &entry_.id, &entry_.created_at, &entry_.project)) return;
    if (!entry_.evidence.empty()) {
      Evidence& last = entry_.evidence.back().recorded;
      content_due_ = RE2::FullMatch(line, lines, &last.copies, &last.above, &last.below, &last.file_size);
      if (content_due_) return;
    }
    throw Error(ErrorKind::usage, fmt::format("the comment at line {} is not one that Banyan wrote", line_),
                "Delete that line.");
  }

  std::vector<WrittenEntry> entries_;
  WrittenEntry entry_{.line = 1};
  Form form_ = Form::title;
  CodeFence fence_;
  std::size_t line_ = 0;
  bool has_body_ = false;
  bool content_due_ = false;  // the next fenced code is the content of the last evidence
};

}  // namespace

std::string knowledge_as_markdown(const std::vector<WrittenEntry>& entries) {
  std::string text = fmt::format("# Knowledge\n{}knowledge {} -->\n", banyan_comment, knowledge_format);
  for (const WrittenEntry& entry : entries) {
    text += fmt::format("\n{}\n{}entry {} {}{} -->\n", entry_text_as_markdown(entry.text), banyan_comment, entry.id,
                        entry.created_at, entry.project.empty() ? "" : " of " + entry.project);
    for (const WrittenEvidence& evidence : entry.evidence) text += evidence_as_markdown(evidence);
  }
  return text;
}

std::vector<WrittenEntry> knowledge_from_markdown(std::string_view bytes) {
  const TextFile file(bytes);
  if (!file.is_text()) throw Error(ErrorKind::usage, "the file is not text");
  auto lines = split(file.text(), '\n');
  // Front matter is read as empty lines, so that messages count lines as an editor does.
  const auto is_rule = [](std::string_view line) { return trim(line) == "---"; };
  if (!lines.empty() && is_rule(lines.front())) {
    const auto end = std::find_if(lines.begin() + 1, lines.end(), is_rule);
    static const RE2 key(R"([\w-]+:(?:\s.*)?)");
    const bool is_front_matter = end != lines.end() && RE2::FullMatch(std::string(lines[1]), key) &&
                                 std::none_of(lines.begin(), end, section_heading_in);
    std::fill(lines.begin(), is_front_matter ? end + 1 : lines.begin() + 1, "");
  }
  KnowledgeParser parser;
  for (const auto line : lines) parser.take(line);
  return parser.finish();
}

}  // namespace banyan
