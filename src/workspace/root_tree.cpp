#include "workspace/root_tree.h"

namespace banyan {
namespace {

void add_children(const Workspace& workspace, const std::string& parent_id, std::size_t depth,
                  std::vector<TreeLine>& lines) {
  for (const ContextRoot& root : workspace.context_roots) {
    if (root.parent_id != parent_id) continue;
    lines.push_back({depth, &root, word_of(root.role)});
    add_children(workspace, root.id, depth + 1, lines);
  }
}

}  // namespace

std::vector<TreeLine> root_tree(const Workspace& workspace) {
  std::vector<TreeLine> lines;
  for (const Project& project : workspace.projects) {
    lines.push_back({0, &project, "project"});
    add_children(workspace, project.id, 1, lines);
  }
  add_children(workspace, "", 0, lines);
  return lines;
}

}  // namespace banyan
