#include "api/direction/change_taking.h"

#include <fmt/format.h>

#include "api/direction/merge_sessions.h"
#include "base/text.h"
#include "turn/turn.h"

namespace banyan {

ChangeTaking::ChangeTaking(const DirectionTarget& target, std::function<void(const std::string&)> notice)
    : mainline_(target.mainline),
      host_(merge_host(target, target.inside.record().sandboxed, std::move(notice))),
      taken_(copy_mainline_changes(host_)) {}

void ChangeTaking::clear_mainline() const {
  if (taken_.empty()) return host_.notice("The mainline has no uncommitted changes to take.");
  std::optional<Turn> turn;
  for (const TakenChanges& each : taken_) {
    const std::string files = fmt::format("{} of {}", counted(each.file_count, "changed file"), each.mainline.name);
    try {
      if (!turn) turn.emplace(mainline_, TurnStart{TurnKind::restore, "changes moved to " + host_.direction.name});
      clear_mainline_changes(host_, each);
      host_.notice(fmt::format("Moved {} into {}.", files, host_.direction.name));
    } catch (const Error& cause) {
      host_.notice(fmt::format("warning: copied {}, which the mainline keeps too: {}", files, cause.what()));
    }
  }
}

}  // namespace banyan
