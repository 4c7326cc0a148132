#include "checkpoint/included_files.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "os/handles.h"

namespace banyan {
namespace {

constexpr std::size_t largest_include_list = 1'000'000;

bool way_passes_through(const std::vector<std::string>& way, const std::vector<std::string_view>& directory) {
  for (std::size_t i = 0; i < directory.size(); ++i) {
    if (way[i] == "**") return i > 0;
    if (i + 1 == way.size() || !Wildcard(way[i], {}).matches(directory[i])) return false;
  }
  return true;
}

}  // namespace

void IncludedFiles::read(const fs::path& directory) {
  const Fd file = try_open_beneath(try_open_canonical(directory), ".worktreeinclude", OpenAs::input);
  if (!file || status_of(file).type != FileType::file) return;
  if (status_of(file).size > largest_include_list) {
    throw Error(ErrorKind::refused,
                (directory / ".worktreeinclude").string() + " is over " + human_size(largest_include_list),
                "Name directories or patterns in it instead of single files.");
  }
  const std::string text = read_all(file.get());
  List list{(directory / "").native(), IgnoreRules().with(directory.native(), text)};
  for (std::string_view line : split(without_bom(text), '\n')) {
    line = trim(line);
    if (line.starts_with('#') || line.starts_with('!')) continue;
    if (line.starts_with('/')) line.remove_prefix(1);
    if (const auto way = split(line, '/'); way.size() > 1) list.ways.emplace_back(way.begin(), way.end());
  }
  lists_.push_back(std::move(list));
}

bool IncludedFiles::List::names(std::string_view path, bool is_directory) const {
  if (!path.starts_with(prefix)) return false;
  for (auto slash = path.find('/', prefix.size()); slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
    if (rules.ignores(path.substr(0, slash), true)) return true;
  }
  return rules.ignores(path, is_directory);
}

bool IncludedFiles::includes(std::string_view path) const {
  return path.substr(path.rfind('/') + 1).starts_with(".env") ||
         std::ranges::any_of(lists_, [&](const List& list) { return list.names(path, false); });
}

bool IncludedFiles::leads_into(std::string_view directory) const {
  return std::ranges::any_of(lists_, [&](const List& list) {
    if (!directory.starts_with(list.prefix)) return false;
    const auto parts = split(directory.substr(list.prefix.size()), '/');
    return list.names(directory, true) ||
           std::ranges::any_of(list.ways, [&](const auto& way) { return way_passes_through(way, parts); });
  });
}

std::string IncludedFiles::fingerprint() const {
  std::string text;
  for (const List& list : lists_) text += std::to_string(list.rules.fingerprint()) + ' ';
  return text;
}

}  // namespace banyan
