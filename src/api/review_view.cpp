#include "api/review_view.h"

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

void Review::add(const ReviewedFile& file, const std::vector<PatchHunk>& hunks) {
  json::array shown_hunks;
  std::size_t shown = 0;
  std::size_t left_out = 0;
  std::size_t added = 0;
  std::size_t removed = 0;
  for (const PatchHunk& hunk : hunks) {
    json::array lines;
    for (const std::string_view line : hunk.lines) {
      if (line.starts_with('+')) ++added;
      if (line.starts_with('-')) ++removed;
      if (shown == reviewed_lines_of_a_file || lines_ == reviewed_lines_in_all || bytes_ > reviewed_bytes_in_all) {
        ++left_out;
        continue;
      }
      bytes_ += lines.emplace_back(reviewed_line(line)).get_string().size();
      ++shown;
      ++lines_;
    }
    if (lines.empty()) continue;
    json::object data{{"old_start", hunk.old_start}, {"new_start", hunk.new_start}, {"heading", hunk.heading()}};
    data["lines"] = std::move(lines);
    shown_hunks.push_back(std::move(data));
  }
  json::object data{{"root", file.root},     {"path", file.path}, {"label", file.root + ':' + file.path},
                    {"status", file.status}, {"added", added},    {"removed", removed}};
  if (!file.renamed_from.empty()) data["renamed_from"] = file.renamed_from;
  if (!file.omitted.empty()) data["omitted"] = file.omitted;
  if (file.old_mode != file.new_mode) data["modes"] = json::array{file.old_mode, file.new_mode};
  if (left_out > 0) data["lines_left_out"] = left_out;
  data["hunks"] = std::move(shown_hunks);
  files_.push_back(std::move(data));
}

json::object Review::take_json() {
  json::object data;
  data["files"] = std::move(files_);
  return data;
}

ReviewedFile reviewed_file(const FilePatch& patch) {
  ReviewedFile file{.path = patch.path,
                    .renamed_from = patch.renamed_from,
                    .status = "modified",
                    .omitted = patch.binary ? "binary" : ""};
  if (patch.old_mode.empty() != patch.new_mode.empty()) {
    file.status = patch.old_mode.empty() ? "added" : "deleted";
    return file;
  }
  const auto shown = [](std::string_view mode) {
    if (mode.starts_with("100")) return mode.substr(3);
    return mode.empty() ? mode : std::string_view(mode == "120000" ? "link" : "submodule");
  };
  file.old_mode = shown(patch.old_mode);
  file.new_mode = shown(patch.new_mode);
  if (!patch.old_mode.empty() && patch.hunks.empty() && !patch.binary) file.status = "mode";
  if (!patch.renamed_from.empty()) file.status = "renamed";
  return file;
}

}  // namespace banyan
