#include "api/history/review_view.h"

#include <fmt/format.h>

#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t reviewed_line_bytes = 2000;
constexpr std::size_t reviewed_lines_of_a_file = 5000;
constexpr std::size_t reviewed_lines_in_all = 200'000;
constexpr std::size_t reviewed_bytes_in_all = 12'000'000;

std::string reviewed_line(std::string_view line) {
  if (line.size() <= reviewed_line_bytes) return std::string(line);
  const std::string_view start = utf8_prefix(line, reviewed_line_bytes);
  return fmt::format("{} [… {} more]", start, human_size(line.size() - start.size()));
}

}  // namespace

Omittable<std::vector<std::string>> ReviewedFile::modes() const {
  if (old_mode == new_mode) return std::nullopt;
  return std::vector{old_mode, new_mode};
}

void Review::add(ReviewedFile file, const std::vector<PatchHunk>& hunks) {
  std::size_t shown = 0;
  std::size_t left_out = 0;
  for (const PatchHunk& hunk : hunks) {
    std::vector<std::string> lines;
    for (const std::string_view line : hunk.lines) {
      if (line.starts_with('+')) ++file.added;
      if (line.starts_with('-')) ++file.removed;
      if (shown == reviewed_lines_of_a_file || lines_ == reviewed_lines_in_all || bytes_ > reviewed_bytes_in_all) {
        ++left_out;
        continue;
      }
      bytes_ += lines.emplace_back(reviewed_line(line)).size();
      ++shown;
      ++lines_;
    }
    if (lines.empty()) continue;
    file.hunks.push_back({hunk.old_start, hunk.new_start, std::string(hunk.heading()), std::move(lines)});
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
