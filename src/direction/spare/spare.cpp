#include "direction/spare/spare.h"

#include <fmt/format.h>

#include "base/text.h"
#include "direction/ignored_files.h"
#include "git/config.h"
#include "git/trees.h"
#include "git/view/side.h"
#include "index/ignore_settings.h"
#include "sandbox/directory_key.h"

namespace banyan {
namespace {

fs::path spare_record_in(const fs::path& directory) { return directory / spare_folder / "record.v1"; }

}  // namespace

std::optional<Spare> read_spare(const fs::path& directory) {
  const std::string record = read_git_file(spare_record_in(directory));
  const auto fields = split(record, '\0');
  if (fields.size() != 5) return std::nullopt;
  return Spare{std::string(fields[0]),
               std::string(fields[1]),
               directory,
               std::string(fields[2]),
               static_cast<std::uint64_t>(leading_number(fields[3])),
               leading_number(fields[4])};
}

void mark_finished(const Spare& spare) {
  replace_file(spare_record_in(spare.directory),
               nul_separated({spare.id, spare.workspace_id, spare.premises, std::to_string(spare.bytes),
                              std::to_string(spare.made_at)}));
}

void mark_taken(const Spare& spare) { fs::remove(spare_record_in(spare.directory)); }

std::string premises_of_spare(const Direction& planned, const Caller& caller) {
  std::vector<std::string> premises{std::to_string(caller.umask)};
  for (const auto& [name, value] : caller.env) {
    if (name.starts_with("GIT_CONFIG") || name.starts_with("GIT_ATTR")) premises.insert(premises.end(), {name, value});
  }
  for (const Worktree& tree : planned.worktrees) {
    premises.insert(premises.end(), {tree.mainline, tree.path, tree.common_dir});
    const auto repository = repository_at(tree.mainline);
    const IgnoreSettings config = IgnoreSettings::read(caller, repository);
    for (const auto& [key, value, subsection] : config.entries) {
      if (key.starts_with("core.") || key.starts_with("index.") || key == "extensions.objectformat")
        premises.insert(premises.end(), {key, value});
    }
    for (const fs::path& file : outer_attribute_files(tree, config)) premises.push_back(read_git_file(file));
    if (repository) premises.push_back(read_git_file(repository->git_dir / "info/sparse-checkout"));
  }
  return digest_of({nul_separated(premises)});
}

Direction placed_in(Direction planned, const Spare& spare) {
  const auto move = [&](fs::path& path) {
    path = normal_path(spare.directory / path.lexically_relative(planned.directory));
  };
  for (Worktree& tree : planned.worktrees) move(tree.path);
  for (Placement& place : planned.placements) {
    if (!place.is_shared()) move(place.path);
  }
  planned.id = spare.id;
  planned.directory = spare.directory;
  return planned;
}

fs::path spare_git_dir(const Direction& direction, const Worktree& tree) {
  return direction.directory / spare_folder / directory_key(tree.mainline);
}

}  // namespace banyan
