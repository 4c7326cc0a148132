#include "governance/spec_text.h"

#include <algorithm>

#include "base/text.h"

namespace banyan {
namespace {

bool is_spec_blank(char letter) { return letter == ' ' || letter == '\t'; }

/// The run of backticks or tildes that begins a line, if it is long enough for a fence.
std::string_view fence_marker(std::string_view line) {
  line = trim(line);
  if (!line.starts_with("```") && !line.starts_with("~~~")) return {};
  return line.substr(0, line.find_first_not_of(line.front()));
}

/// Markdown lets a heading end in hashes too.
std::string_view without_closing_hashes(std::string_view title) {
  title = trim(title);
  const auto last = title.find_last_not_of('#');
  return last != std::string_view::npos && is_spec_blank(title[last]) ? trim(title.substr(0, last)) : title;
}

/// What follows a label such as "requirement:", which may be in any case.
std::optional<std::string_view> after_spec_label(std::string_view text, std::string_view label) {
  if (folded_name(text.substr(0, label.size())) != label) return std::nullopt;
  return trim(text.substr(label.size()));
}

}  // namespace

std::vector<SpecLine> spec_lines(std::string_view text) {
  std::vector<SpecLine> lines;
  std::string_view open;
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view marker = fence_marker(line);
    lines.push_back({line, !open.empty() || !marker.empty()});
    if (open.empty()) {
      open = marker;
    } else if (marker.starts_with(open) && marker == trim(line)) {
      open = {};
    }
  }
  return lines;
}

std::optional<std::string_view> heading_title(const SpecLine& line, std::size_t level) {
  if (line.fenced || line.text.find_first_not_of('#') != level || !is_spec_blank(line.text[level])) return std::nullopt;
  return trim(line.text.substr(level));
}

std::optional<std::string> requirement_name(std::string_view line) {
  if (!line.starts_with("###")) return std::nullopt;
  const auto name = after_spec_label(trim(line.substr(3)), "requirement:");
  if (!name || name->empty()) return std::nullopt;
  return std::string(without_closing_hashes(*name));
}

std::string folded_name(std::string_view name) {
  std::string folded;
  for (const char letter : trim(name)) {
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

std::string_view trim_end(std::string_view text) { return text.substr(0, text.find_last_not_of(" \t\n") + 1); }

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
