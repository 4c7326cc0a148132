#include "governance/spec_text.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/markdown.h"
#include "base/text.h"

namespace banyan {
namespace {

bool is_spec_blank(char letter) { return letter == ' ' || letter == '\t'; }

/// What JavaScript's `\s` matches, beyond tab, space and line ends.
constexpr auto rare_spaces = std::to_array<std::string_view>(
    {"\v",     "\f",     "\u00a0", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006",
     "\u2007", "\u2008", "\u2009", "\u200a", "\u2028", "\u2029", "\u202f", "\u205f", "\u3000", "\ufeff"});

/// The length of the space that the text begins with; 0 if there is none.
std::size_t leading_space(std::string_view text) {
  if (text.empty() || (text.front() > ' ' && text.front() <= '~')) return 0;
  if (is_spec_blank(text.front()) || text.front() == '\n') return 1;
  const auto* found =
      std::ranges::find_if(rare_spaces, [&](std::string_view space) { return text.starts_with(space); });
  return found == rare_spaces.end() ? 0 : found->size();
}

/// Markdown lets a heading end in hashes too.
std::string_view without_closing_hashes(std::string_view title) {
  title = trim_spec_text(title);
  const auto last = title.find_last_not_of('#');
  return last != std::string_view::npos && is_spec_blank(title[last]) ? trim(title.substr(0, last)) : title;
}

/// What follows a label such as "requirement:", which may be in any case.
std::optional<std::string_view> after_spec_label(std::string_view text, std::string_view label) {
  if (folded_name(text.substr(0, label.size())) != label) return std::nullopt;
  return trim_spec_text(text.substr(label.size()));
}

}  // namespace

std::vector<SpecLine> spec_lines(std::string_view text) {
  std::vector<SpecLine> lines;
  CodeFence fence(CodeFence::Dialect::openspec);
  for (const std::string_view line : split(text, '\n')) lines.push_back({line, fence.take(trim_spec_text(line))});
  return lines;
}

std::optional<std::string_view> unclosed_fence(std::string_view text) {
  std::string_view opener;
  CodeFence fence(CodeFence::Dialect::openspec);
  for (const std::string_view line : split(text, '\n')) {
    if (!fence.is_open()) opener = line;
    fence.take(trim_spec_text(line));
  }
  return fence.is_open() ? std::optional(opener) : std::nullopt;
}

std::string with_plain_spaces(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const std::size_t space = leading_space(text);
    plain += space == 0 || text.front() == '\n' ? text.front() : ' ';
    text.remove_prefix(std::max<std::size_t>(space, 1));
  }
  return plain;
}

std::optional<std::string_view> heading_title(const SpecLine& line, std::size_t level) {
  if (line.fenced || line.text.find_first_not_of('#') != level) return std::nullopt;
  const std::string_view title = line.text.substr(level);
  return leading_space(title) == 0 ? std::nullopt : std::optional(trim_spec_text(title));
}

std::optional<std::string> requirement_name(std::string_view line) {
  if (!line.starts_with("###")) return std::nullopt;
  const auto name = after_spec_label(trim_spec_text(line.substr(3)), "requirement:");
  if (!name || name->empty()) return std::nullopt;
  return std::string(without_closing_hashes(*name));
}

std::string folded_name(std::string_view name) {
  std::string folded;
  for (const char letter : with_plain_spaces(trim_spec_text(name))) {
    if (!is_spec_blank(letter)) {
      folded += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    } else if (!folded.ends_with(' ')) {
      folded += ' ';
    }
  }
  return folded;
}

std::vector<std::string> Requirement::scenarios() const {
  std::vector<std::string> names;
  for (const SpecLine& line : spec_lines(text)) {
    const auto title = heading_title(line, 4);
    if (title) names.emplace_back(without_closing_hashes(after_spec_label(*title, "scenario:").value_or(*title)));
  }
  return names;
}

std::vector<SpecSection> spec_sections(std::string_view text) {
  std::vector<SpecSection> sections(1);
  for (const SpecLine& line : spec_lines(text)) {
    const auto title = heading_title(line, 2);
    if (title) sections.push_back({std::string(line.text), folded_name(*title)});
    SpecSection& section = sections.back();
    section.text.append(line.text) += '\n';
    if (title) continue;
    if (auto name = line.fenced ? std::nullopt : requirement_name(line.text)) section.requirements.push_back({*name});
    (section.requirements.empty() ? section.intro : section.requirements.back().text).append(line.text) += '\n';
  }
  for (SpecSection& section : sections) {
    for (Requirement& each : section.requirements) each.text.resize(trim_end(each.text).size());
  }
  return sections;
}

std::string_view trim_end(std::string_view text) {
  for (std::size_t length = 1; length <= std::min<std::size_t>(3, text.size()); ++length) {
    if (leading_space(text.substr(text.size() - length)) != length) continue;
    text.remove_suffix(std::exchange(length, 0));
  }
  return text;
}

std::string_view trim_spec_text(std::string_view text) {
  while (const std::size_t space = leading_space(text)) text.remove_prefix(space);
  return trim_end(text);
}

std::string tidied_spec(std::string_view text) {
  std::string tidied;
  bool after_gap = false;
  for (const SpecLine& line : spec_lines(trim_end(text))) {
    const bool gap = line.text.empty() && !line.fenced;
    if (!gap || !after_gap) tidied.append(line.text) += '\n';
    after_gap = gap;
  }
  return tidied;
}

}  // namespace banyan
