// What plain `banyan` offers in a folder of repositories.
#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/typed.h"
#include "api/workspace/workspace_creation.h"
#include "base/mapped.h"
#include "base/text.h"
#include "direction/directions.h"
#include "git/repository.h"
#include "workspace/names.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

constexpr std::size_t most_offered_projects = 16;

/// Enter agrees, and the end of the input does not.
bool takes_offer(Request& request, const std::string& question) {
  const auto answer = request.client().ask(question + " [Y/n] ", request.stop());
  return answer && (trim(*answer).empty() || is_yes(trim(*answer)));
}

std::string offer_workspace(Request& request) {
  const fs::path& here = request.caller().cwd;
  Workspaces& workspaces = request.services().workspaces;
  if (workspaces.holding(here) || enclosing_repository(here) || Directions(request.services().database).holding(here))
    return {};
  const std::vector<Workspace> all = workspaces.list();
  for (const Workspace& known : all) {
    const bool is_here =
        std::ranges::all_of(known.projects, [&](const Project& each) { return each.path.parent_path() == here; });
    if (is_here && takes_offer(request, fmt::format("Work in the workspace {} ({})?", known.name,
                                                    join(mapped(known.projects, &Project::name), ", ")))) {
      workspaces.adopt_folder(known.id, here);
      return known.name;
    }
  }

  std::vector<fs::path> folders = entries_of_type(here, fs::file_type::directory);
  std::erase_if(folders, [](const fs::path& folder) {
    return folder.filename().native().starts_with('.') || !repository_at(folder);
  });
  std::ranges::sort(folders);
  if (folders.size() > most_offered_projects) {
    request.notice(
        fmt::format("This folder has {} repositories, and a workspace up to {}. `banyan workspace create NAME DIR...` "
                    "saves those that belong together.",
                    folders.size(), most_offered_projects));
  }
  if (folders.empty() || folders.size() > most_offered_projects) return {};
  const std::string stem = typeable_name(here.filename().native());
  std::string name = stem;
  for (int number = 2; workspaces.find(name); ++number) name = fmt::format("{}-{}", stem, number);
  const Strings names = mapped(folders, [](const fs::path& folder) { return folder.filename().string(); });
  if (!takes_offer(request, fmt::format("Save {} as the workspace {}, and work there?", join(names, ", "), name)))
    return {};
  const Workspace made =
      create_workspace_of(request, name, mapped(folders, [](const fs::path& folder) { return folder.string(); }));
  workspaces.adopt_folder(made.id, here);
  return made.name;
}

}  // namespace

Operations first_workspace_operations() {
  return {{.name = "folder.offer",
           .door = Door::internal,
           .effect = Effect::records,
           .summary = "Offer the repositories in the caller's folder as a workspace, and name it if the user agrees",
           .handler = handler_of<offer_workspace>}};
}

}  // namespace banyan
