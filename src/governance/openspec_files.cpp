#include "governance/openspec_files.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "base/text.h"
#include "files/text_file.h"
#include "governance/spec_text.h"

namespace banyan {
namespace {

constexpr std::uint64_t largest_openspec_file = 4'000'000;

bool has_markdown_name(const DirectoryEntry& entry) { return folded_name(entry.name).ends_with(".md"); }

}  // namespace

Location OpenSpecFiles::locate(const std::string& path, Intent intent) const {
  Location location = boundary_.locate((project_.path / path).string(), intent);
  const Root* owner = boundary_.scope().owner(location.path());
  if (intent != Intent::read && (owner == nullptr || owner->path != project_.path)) {
    throw Error(ErrorKind::refused, fmt::format("{}:{} leads to {}", project_.name, path, location.label()),
                "A proposal changes only its own project. Replace the link with what it leads to.");
  }
  return location;
}

std::optional<std::string> OpenSpecFiles::bytes(const std::string& path) const {
  const Location file = locate(path, Intent::read);
  if (!file.status()) return std::nullopt;
  const Fd opened = file.open_file();
  if (status_of(opened).size > largest_openspec_file) {
    throw Error(ErrorKind::refused,
                fmt::format("{} is over the limit of {}", file.label(), human_size(largest_openspec_file)),
                "Split it up.");
  }
  return read_all(opened.get());
}

std::optional<std::string> OpenSpecFiles::text(const std::string& path) const {
  const auto content = bytes(path);
  if (!content) return std::nullopt;
  const TextFile file(*content);
  if (!file.is_text()) throw Error(ErrorKind::refused, fmt::format("{}:{} is not text", project_.name, path));
  return file.text();
}

std::vector<DirectoryEntry> OpenSpecFiles::visible_entries(const std::string& path) const {
  const Location directory = locate(path, Intent::read);
  const auto status = directory.status();
  if (!status || status->type != FileType::directory) return {};
  auto entries = list_entries(directory.open_directory());
  std::erase_if(entries, [](const DirectoryEntry& entry) { return entry.name.starts_with('.'); });
  return entries;
}

std::vector<std::string> OpenSpecFiles::folders(const std::string& path) const {
  std::vector<std::string> names;
  for (const DirectoryEntry& entry : visible_entries(path)) {
    if (entry.type == FileType::directory) names.push_back(entry.name);
  }
  return names;
}

std::vector<std::string> OpenSpecFiles::markdown_files(const std::string& path) const {
  return files_where(path, has_markdown_name);
}

std::vector<std::string> OpenSpecFiles::links(const std::string& path) const {
  return files_where(
      path, [](const DirectoryEntry& entry) { return entry.type == FileType::link && !has_markdown_name(entry); });
}

std::vector<std::string> OpenSpecFiles::files_where(const std::string& path,
                                                    bool (*wanted)(const DirectoryEntry&)) const {
  std::vector<std::string> found;
  for (const DirectoryEntry& entry : visible_entries(path)) {
    if (entry.type == FileType::directory) {
      for (const auto& inner : files_where(path + '/' + entry.name, wanted)) found.push_back(entry.name + '/' + inner);
    } else if (wanted(entry)) {
      found.push_back(entry.name);
    }
  }
  return found;
}

std::string local_date() { return fmt::format("{:%F}", fmt::localtime(std::time(nullptr))); }

std::string_view without_date(std::string_view folder) {
  constexpr std::string_view shape = "0000-00-00-";
  const auto fits = [](char wanted, char found) { return wanted == '-' ? found == '-' : found >= '0' && found <= '9'; };
  return std::ranges::equal(shape, folder.substr(0, shape.size()), fits) ? folder.substr(shape.size()) : folder;
}

}  // namespace banyan
