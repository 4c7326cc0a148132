#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The structure of OpenSpec's Markdown. All text here has LF line ends and no BOM.
namespace banyan {

struct SpecLine {
  std::string_view text;
  bool fenced = false;  // in a code block, where nothing is a heading
};

std::vector<SpecLine> spec_lines(std::string_view text);

/// The line that opens a code block which nothing closes, so that it hides all that follows.
std::optional<std::string_view> unclosed_fence(std::string_view text);

/// OpenSpec takes a no-break space and its kin for a space, and pasted text has them.
std::string with_plain_spaces(std::string_view text);

/// The title, if the line is a heading of exactly this level.
std::optional<std::string_view> heading_title(const SpecLine& line, std::size_t level);

/// The name in `### Requirement: NAME`.
std::optional<std::string> requirement_name(std::string_view line);

/// Without case and repeated spaces, to tell names that only look different.
std::string folded_name(std::string_view name);

struct Requirement {
  std::string name;
  std::string text;  // from its heading up to the next requirement or section

  std::vector<std::string> scenarios() const;
};

/// From a `##` heading to the next. The first section is what comes before any, and has no heading.
struct SpecSection {
  std::string heading;
  std::string title;  // folded
  std::string text;   // with the heading
  std::string intro;  // between the heading and the first requirement
  std::vector<Requirement> requirements;
};

std::vector<SpecSection> spec_sections(std::string_view text);

// Both take all that OpenSpec takes for a space.
std::string_view trim_end(std::string_view text);
std::string_view trim_spec_text(std::string_view text);

/// With one empty line for each run of them outside code blocks, and one line end at the end.
std::string tidied_spec(std::string_view text);

}  // namespace banyan
