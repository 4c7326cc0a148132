#include "files/edit.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "files/text_file.h"

namespace banyan {
namespace {

constexpr std::size_t largest_edit_result = 64'000'000;

/// The offsets of at most `most` matches. The search goes on `step` bytes after the start of each.
std::vector<std::size_t> find_matches(const std::string& text, const std::string& wanted, std::size_t step,
                                      std::size_t most) {
  const std::boyer_moore_searcher searcher(wanted.begin(), wanted.end());
  std::vector<std::size_t> offsets;
  for (auto at = text.begin(); offsets.size() < most && (at = searcher(at, text.end()).first) != text.end();
       at += step) {
    offsets.push_back(at - text.begin());
  }
  return offsets;
}

std::vector<std::size_t> lines_at(std::string_view text, const std::vector<std::size_t>& offsets) {
  std::vector<std::size_t> lines;
  std::size_t line = 1;
  std::size_t position = 0;
  for (const std::size_t offset : offsets) {
    line += std::ranges::count(text.substr(position, offset - position), '\n');
    position = offset;
    lines.push_back(line);
  }
  return lines;
}

/// The share of their pairs of adjacent bytes that two lines have in common, from 0 to 1.
class Likeness {
 public:
  explicit Likeness(std::string_view wanted) : size_(wanted.size()) {
    for (std::size_t i = 1; i < wanted.size(); ++i) pairs_[pair_at(wanted, i)] = true;
  }

  double of(std::string_view line) const {
    std::size_t shared = 0;
    for (std::size_t i = 1; i < line.size(); ++i) shared += pairs_[pair_at(line, i)] ? 1 : 0;
    return 2.0 * static_cast<double>(std::min(shared, size_)) / static_cast<double>(size_ + line.size() + 1);
  }

 private:
  static std::size_t pair_at(std::string_view text, std::size_t i) {
    return static_cast<unsigned char>(text[i - 1]) << 8 | static_cast<unsigned char>(text[i]);
  }

  std::size_t size_;
  std::vector<bool> pairs_ = std::vector<bool>(1 << 16);
};

/// The index of the line where `wanted` would best begin: each of its lines that the file has, indentation aside,
/// votes for one. Without votes, the line most like its first decides.
std::optional<std::size_t> nearest_start(const std::vector<std::string_view>& lines,
                                         const std::vector<std::string_view>& wanted) {
  std::unordered_map<std::string_view, std::size_t> index_in_wanted;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!trim(wanted[i]).empty()) index_in_wanted.emplace(trim(wanted[i]), i);
  }
  const Likeness likeness(trim(wanted.front()));
  std::vector<double> scores(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = trim(lines[i]);
    scores[i] += likeness.of(line);
    const auto found = index_in_wanted.find(line);
    if (found != index_in_wanted.end() && found->second <= i) scores[i - found->second] += 1;
  }
  const auto best = std::ranges::max_element(scores);
  if (best == scores.end() || *best < 0.3) return std::nullopt;
  return best - scores.begin();
}

std::string describe_nearest_miss(std::string_view text, std::string_view old_text) {
  const auto lines = split(text, '\n');
  const auto wanted = split(old_text, '\n');
  const auto start = nearest_start(lines, wanted);
  if (!start) return "Nothing in the file is like it. Read the file again and copy the text exactly.";

  const std::size_t end = std::min(*start + wanted.size(), lines.size());
  std::size_t differing = lines[*start].ends_with(wanted.front()) ? std::min(*start + 1, end - 1) : *start;
  while (differing + 1 < end && lines[differing] == wanted[differing - *start]) ++differing;
  const bool only_spacing = trim(lines[differing]) == trim(wanted[differing - *start]);
  std::string hint = fmt::format("The nearest miss differs at line {}{}. Copy the text exactly:", differing + 1,
                                 only_spacing ? ", in white space" : "");
  for (std::size_t i = std::max(*start + 3, differing) - 3; i < std::min(end, differing + 6); ++i) {
    hint += fmt::format("\n{}\t{}{}", i + 1, utf8_prefix(lines[i], 300), lines[i].size() > 300 ? "…" : "");
  }
  return hint;
}

}  // namespace

std::string name_lines(std::vector<std::size_t> lines) {
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  const bool cut = lines.size() > 20;
  if (cut) lines.resize(20);
  return fmt::format("line{} {}{}", lines.size() == 1 ? "" : "s", fmt::join(lines, ", "), cut ? " and more" : "");
}

EditedBytes apply_edit(std::string_view bytes, const Edit& edit, const std::string& label) {
  const TextFile file(bytes, edit.encoding);
  if (!file.is_text()) {
    throw Error(ErrorKind::refused, label + " is a binary file, or text in an encoding that cannot be edited",
                "Change it with run_command, or replace it with write.");
  }
  const bool from_bom = edit.old_text.starts_with("\uFEFF") && file.text().find("\uFEFF") == std::string::npos;
  const std::string old_text = with_plain_line_ends(from_bom ? without_bom(edit.old_text) : edit.old_text);
  const std::string new_text = with_plain_line_ends(from_bom ? without_bom(edit.new_text) : edit.new_text);
  if (old_text.empty()) {
    throw Error(ErrorKind::refused, "old_text is empty", "Give the text to replace, or use write for a whole file.");
  }
  if (old_text == new_text) {
    throw Error(ErrorKind::refused, "old_text and new_text are the same, line ends aside", "Nothing needs to change.");
  }

  // Overlapping matches make a single edit ambiguous too.
  constexpr std::size_t most_counted = 1000;
  const auto offsets = edit.replace_all ? find_matches(file.text(), old_text, old_text.size(), std::string::npos)
                                        : find_matches(file.text(), old_text, 1, most_counted);
  if (offsets.empty()) {
    throw Error(ErrorKind::refused, "old_text does not occur in " + label,
                describe_nearest_miss(file.text(), old_text));
  }
  auto lines = lines_at(file.text(), offsets);
  if (offsets.size() > 1 && !edit.replace_all) {
    throw Error(
        ErrorKind::refused,
        fmt::format("old_text occurs {}{} times in {}, at {}", offsets.size() == most_counted ? "at least " : "",
                    offsets.size(), label, name_lines(lines)),
        "Add surrounding text to pick one, or set replace_all.");
  }
  if (offsets.size() * new_text.size() > largest_edit_result) {
    throw Error(ErrorKind::refused,
                fmt::format("the edit would add over {} to {}", human_size(largest_edit_result), label),
                "Make old_text more specific.");
  }
  return {file.replaced(offsets, old_text.size(), new_text), std::move(lines)};
}

}  // namespace banyan
