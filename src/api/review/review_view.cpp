#include "api/review/review_view.h"

#include <fmt/format.h>

#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t reviewed_line_bytes = 2000;
constexpr std::size_t reviewed_lines_in_all = 200'000;
constexpr std::size_t reviewed_bytes_in_all = 12'000'000;

void cut_long_line(std::string& line) {
  const std::string_view start = utf8_prefix(line, reviewed_line_bytes);
  if (start.size() < line.size()) line = fmt::format("{} [… {} more]", start, human_size(line.size() - start.size()));
}

}  // namespace

NumberedHunk numbered_hunk(const PatchHunk& hunk) {
  NumberedHunk numbered{std::string(hunk.header)};
  std::int64_t old_line = hunk.old_start;
  std::int64_t new_line = hunk.new_start;
  for (const std::string_view line : hunk.lines) {
    if (line.starts_with('\\')) {
      numbered.lines.back().no_newline = true;
      continue;
    }
    NumberedLine& shown = numbered.lines.emplace_back();
    shown.text = line.substr(1);
    if (line.starts_with('+')) shown.kind = NumberedLineKind::added;
    if (line.starts_with('-')) shown.kind = NumberedLineKind::removed;
    if (!line.starts_with('+')) shown.old_line = old_line++;
    if (!line.starts_with('-')) shown.new_line = new_line++;
  }
  return numbered;
}

Omittable<std::vector<std::string>> ReviewedFile::modes() const {
  if (old_mode == new_mode) return std::nullopt;
  return std::vector{old_mode, new_mode};
}

void Review::add(ReviewedFile file, const std::vector<PatchHunk>& hunks) {
  std::size_t shown = 0;
  std::size_t left_out = 0;
  for (const PatchHunk& hunk : hunks) {
    NumberedHunk whole = numbered_hunk(hunk);
    std::vector<NumberedLine> lines;
    for (NumberedLine& line : whole.lines) {
      if (line.kind == NumberedLineKind::added) ++file.added;
      if (line.kind == NumberedLineKind::removed) ++file.removed;
      if (shown == most_lines_of_a_file || lines_ == reviewed_lines_in_all || bytes_ > reviewed_bytes_in_all) {
        ++left_out;
        continue;
      }
      cut_long_line(line.text);
      bytes_ += lines.emplace_back(std::move(line)).text.size();
      ++shown;
      ++lines_;
    }
    if (!lines.empty()) file.hunks.push_back({std::move(whole.header), std::move(lines)});
  }
  file.lines_left_out = unless_empty(left_out);
  files_.push_back(std::move(file));
}

ReviewedFile reviewed_file(const FilePatch& patch) {
  ReviewedFile file{.path = patch.path, .renamed_from = unless_empty(patch.renamed_from)};
  if (patch.binary) file.omitted = "binary";
  if (patch.old_mode.empty() != patch.new_mode.empty()) {
    file.status = patch.old_mode.empty() ? ChangeStatus::added : ChangeStatus::deleted;
    return file;
  }
  const auto shown = [](std::string_view mode) {
    if (mode.starts_with("100")) return mode.substr(3);
    return mode.empty() ? mode : std::string_view(mode == "120000" ? "link" : "submodule");
  };
  file.old_mode = shown(patch.old_mode);
  file.new_mode = shown(patch.new_mode);
  if (!patch.old_mode.empty() && patch.hunks.empty() && !patch.binary) file.status = ChangeStatus::mode;
  if (!patch.renamed_from.empty()) file.status = ChangeStatus::renamed;
  return file;
}

}  // namespace banyan
