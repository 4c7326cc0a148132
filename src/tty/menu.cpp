#include "tty/menu.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace banyan {

std::optional<std::size_t> Menu::named(std::string_view word) const {
  std::string lower(word);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (word == std::to_string(i + 1) || std::ranges::count(entries[i].words, lower) > 0) return i;
  }
  return std::nullopt;
}

std::optional<std::size_t> Menu::text_entry() const {
  const auto found = std::ranges::find_if(entries, &MenuEntry::takes_text);
  return found != entries.end() ? std::optional<std::size_t>(found - entries.begin()) : std::nullopt;
}

/// None unless every word names an entry.
std::vector<std::size_t> Menu::numbered(std::string_view typed) const {
  std::string words(trim(typed));
  if (several) std::ranges::replace(words, ',', ' ');
  std::vector<std::size_t> found;
  for (const std::string_view word : several ? split(words, ' ') : std::vector<std::string_view>{words}) {
    if (word.empty()) continue;
    if (!named(word)) return {};
    found.push_back(*named(word));
  }
  return found;
}

std::optional<std::size_t> Menu::chosen(std::string_view typed) const {
  if (trim(typed).empty()) return pointed;
  // Once the entry for text is pointed at, "2" and "yes" are text too.
  if (pointed && pointed == text_entry()) return pointed;
  const auto found = numbered(typed);
  return found.empty() ? text_entry() : found.back();
}

std::string Menu::text_in(std::string_view typed) const {
  const bool is_text = text_entry() && (pointed == text_entry() || numbered(typed).empty());
  return std::string(is_text ? trim(typed) : "");
}

std::vector<std::size_t> Menu::all_chosen(std::string_view typed) const {
  std::vector<std::size_t> all = text_in(typed).empty() ? numbered(typed) : std::vector{*text_entry()};
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].checked && std::ranges::count(all, i) == 0) all.push_back(i);
  }
  if (all.empty() && chosen(typed)) all.push_back(*chosen(typed));
  std::ranges::sort(all);
  return all;
}

bool Menu::press(const Keystroke& key, std::string_view typed) {
  const auto current = chosen(typed);
  if (entries.empty()) return false;
  if (key.kind == Keystroke::Kind::up) {
    pointed = (current.value_or(0) + entries.size() - 1) % entries.size();
  } else if (key.kind == Keystroke::Kind::down) {
    pointed = current ? (*current + 1) % entries.size() : 0;
  } else if (several && key.kind == Keystroke::Kind::editing && key.text == " " && typed.empty() && pointed) {
    entries[*pointed].checked = !entries[*pointed].checked && !entries[*pointed].takes_text;
  } else {
    return false;
  }
  return true;
}

StyledLines Menu::lines(std::string_view typed, std::size_t columns, std::size_t most) const {
  const auto current = chosen(typed);
  const std::size_t count = std::min(most, entries.size());
  const std::size_t first = std::min(std::max(current.value_or(0), count / 2) - count / 2, entries.size() - count);
  const std::size_t digits = std::to_string(entries.size()).size();
  StyledLines shown = heading;
  if (first > 0) shown.emplace_back(fmt::format("  ↑ {} more", first), Style::dim);
  for (std::size_t i = first; i < first + count; ++i) {
    const MenuEntry& entry = entries[i];
    const Style style = i == current ? Style::bold | Style::cyan : Style::plain;
    StyledLine lead(fmt::format("{} {:>{}}. ", i == current ? "❯" : " ", i + 1, digits), style);
    if (several && !entry.takes_text) lead.add(entry.checked ? "[x] " : "[ ] ", style);
    StyledLine line(entry.name, style);
    if (!entry.words.empty() && entry.words.front().size() == 1) line.add(" (" + entry.words.front() + ")", Style::dim);
    if (!entry.detail.empty()) line.add("  " + entry.detail, Style::dim);
    append_lines(shown, hanging(lead, {line}, columns));
  }
  if (const std::size_t rest = entries.size() - first - count; rest > 0) {
    shown.emplace_back(fmt::format("  ↓ {} more", rest), Style::dim);
  }
  return shown;
}

}  // namespace banyan
