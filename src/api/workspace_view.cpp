#include "api/workspace_view.h"

#include <fmt/format.h>

#include "base/text.h"

namespace banyan {

Reply workspace_reply(const Workspace& workspace) {
  std::vector<std::vector<std::string>> rows;
  json::array projects;
  for (const Project& project : workspace.projects) {
    const bool primary = project.id == workspace.primary_id;
    const bool missing = !directory_stands(project.path);
    const char* access = project.writable ? "read-write" : "read-only";
    rows.push_back({"  " + project.name, project.path, access, primary ? "primary" : "", missing ? "missing" : ""});
    projects.push_back(json::object{{"id", project.id},
                                    {"name", project.name},
                                    {"path", project.path.string()},
                                    {"access", access},
                                    {"primary", primary},
                                    {"missing", missing}});
  }
  return {fmt::format("Workspace {}\n{}", workspace.name, table(rows)),
          json::object{{"id", workspace.id},
                       {"name", workspace.name},
                       {"created_at", iso_time(workspace.created_at)},
                       {"projects", std::move(projects)}}};
}

}  // namespace banyan
