#include "api/direction/direction_view.h"
#include "api/request.h"
#include "base/error.h"
#include "base/parallel.h"
#include "direction/direction_lock.h"
#include "direction/refs/ref_exchange.h"
#include "repository/own_gits.h"
#include "session/sessions.h"

namespace banyan {

DirectionCard card_of(Request& request, const Workspace& workspace, const Direction& direction,
                      const std::function<bool(const Worktree&)>& is_wanted) {
  DirectionCard card{.direction = direction,
                     .running = request.services().sessions.at_work(direction.id, Sessions::Counting::connected_too)};
  if (direction.state != DirectionState::ready) return card;
  card.pulls = PullStore(request.services().database, direction.id).all();
  card.activity = request.services().direction_locks.activity_of(direction);
  // No sandbox starts with a root missing, and the other worktrees can still be looked at.
  Direction present = direction;
  std::erase_if(present.placements, [](const Placement& place) { return !directory_stands(place.path); });
  std::optional<DirectionTarget> target;
  try {
    exchange_refs(direction, mainline_policy(request, workspace));
    target = target_of(request, workspace, std::move(present));
  } catch (const Error& cause) {
    for (const Worktree& tree : direction.worktrees) card.standings.push_back({tree, cause.what()});
    return card;
  }
  card.inside = target->inside;
  card.gits = std::make_shared<OwnGits>(target->inside);
  OwnGits mainline(target->mainline);
  std::vector<Worktree> trees = direction.worktrees;
  if (is_wanted) std::erase_if(trees, std::not_fn(is_wanted));
  card.standings.resize(trees.size());
  side_by_side(trees.size(), [&](std::size_t at) {
    card.standings[at] = request.services().standings.of(mainline, *card.gits, trees[at], request.stop());
  });
  return card;
}

}  // namespace banyan
