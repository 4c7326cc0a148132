#include "api/direction/direction_view.h"
#include "api/request.h"
#include "base/error.h"
#include "base/parallel.h"
#include "direction/refs/ref_exchange.h"
#include "session/sessions.h"

namespace banyan {

std::vector<std::string> sessions_running_in(Request& request, const Direction& direction) {
  constexpr long held_here_and_by_the_daemon = 2;
  std::vector<std::string> running;
  for (const auto& session : request.services().sessions.in_memory()) {
    if (session->record().direction_id != direction.id) continue;
    const bool connected = session->record().kind == "mcp" && session.use_count() > held_here_and_by_the_daemon;
    if (connected || session->busy()) running.push_back(session->id());
  }
  return running;
}

DirectionCard card_of(Request& request, const Workspace& workspace, const Direction& direction) {
  DirectionCard card{.direction = direction, .running = sessions_running_in(request, direction)};
  if (direction.state != DirectionState::ready) return card;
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
  card.standings.resize(direction.worktrees.size());
  in_parallel(direction.worktrees.size(), [&](const NextJob& next) {
    while (const auto job = next()) {
      card.standings[*job] = standing_of(*target->mainline, *card.inside, direction.worktrees[*job], request.stop());
    }
  });
  return card;
}

}  // namespace banyan
