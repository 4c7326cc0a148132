#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scope/location.h"

namespace banyan {

inline constexpr const char* changes_directory = "openspec/changes";
inline constexpr const char* archive_directory = "openspec/changes/archive";

/// One project's files, by paths relative to it.
class OpenSpecFiles {
 public:
  OpenSpecFiles(const Boundary& boundary, const Root& project) : boundary_(boundary), project_(project) {}

  const Root& project() const { return project_; }
  const Caller& caller() const { return boundary_.caller(); }

  /// Refuses to write where a link leads out of the project, even into a writable root.
  Location locate(const std::string& path, Intent intent) const;
  bool exists(const std::string& path) const { return locate(path, Intent::read).status().has_value(); }

  /// Nothing if there is no such file.
  std::optional<std::string> bytes(const std::string& path) const;
  /// As UTF-8 with LF and no BOM.
  std::optional<std::string> text(const std::string& path) const;

  /// Sorted, without hidden ones; none if there is no such directory.
  std::vector<std::string> folders(const std::string& path) const;
  /// The Markdown files at any depth, relative to `path`.
  std::vector<std::string> markdown_files(const std::string& path) const;
  /// Likewise the other links, which are never entered.
  std::vector<std::string> links(const std::string& path) const;

 private:
  std::vector<DirectoryEntry> visible_entries(const std::string& path) const;
  std::vector<std::string> files_where(const std::string& path, bool (*wanted)(const DirectoryEntry&)) const;

  const Boundary& boundary_;
  const Root& project_;
};

/// The local date, as in "2026-01-31".
std::string local_date();

/// An archived change's id: its folder's name without the date.
std::string_view without_date(std::string_view folder);

}  // namespace banyan
