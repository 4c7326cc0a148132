#include "api/direction/direction_index.h"

#include "api/services.h"
#include "index/text/search.h"
#include "index/text/text_index.h"

namespace banyan {

// The mainline's trees come first, so that the copies find their contents in the shards that are stored for those.
void index_worktrees(Services& services, const DirectionTarget& target) {
  for (const SessionScope* session : {&target.mainline, &target.inside}) {
    std::vector<const Root*> roots;
    for (const Placement& place : target.direction.placements) {
      const Root* root = session->scope().owner(session == &target.inside ? place.path : place.mainline);
      if (!place.is_shared() && root != nullptr) roots.push_back(root);
    }
    const Boundary boundary = session->boundary();
    Omissions left_for_a_search_to_state;
    for (const auto& [root, tree] : root_trees(services.tables, boundary, roots, left_for_a_search_to_state)) {
      services.text_index.open(tree);
    }
  }
  services.text_index.request_update();
}

}  // namespace banyan
