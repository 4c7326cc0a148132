#include "repository/hidden_changes.h"

#include <fmt/format.h>

#include "base/text.h"
#include "git/patch.h"
#include "scope/location.h"

namespace banyan {

RepositoryStatus without_hidden(RepositoryStatus status, const ScopedRepository& repository, const Boundary& boundary) {
  if (!boundary.hidden()) return status;
  const auto is_hidden = [&](const std::string& path) {
    return !path.empty() && boundary.hides(normal_path(repository.work_tree / path));
  };
  std::erase_if(status.entries,
                [&](const StatusEntry& entry) { return is_hidden(entry.path) || is_hidden(entry.original_path); });
  return status;
}

std::string without_hidden(std::string patch, const ScopedRepository& repository, const Boundary& boundary) {
  if (!boundary.hidden()) return patch;
  const auto is_hidden = [&](const std::string& path) {
    return !path.empty() && boundary.hides(normal_path(repository.directory / path));
  };
  std::string shown;
  std::size_t left_out = 0;
  for (std::string_view rest = patch; !rest.empty();) {
    const std::size_t next = rest.find("\ndiff --git ");
    const std::string_view section = next == std::string_view::npos ? rest : rest.substr(0, next + 1);
    rest.remove_prefix(section.size());
    const auto files = parse_patch(section, repository.label_prefix).files;
    if (!files.empty() && (is_hidden(files[0].path) || is_hidden(files[0].renamed_from))) {
      ++left_out;
    } else {
      shown += section;
    }
  }
  return left_out == 0 ? shown : shown + fmt::format("[{} not shown.]\n", counted(left_out, "hidden file"));
}

}  // namespace banyan
