#include "api/direction/spare_operation.h"

#include <fmt/format.h>

#include "api/direction/direction_target.h"
#include "api/progress.h"
#include "api/typed.h"
#include "base/text.h"

namespace banyan {
namespace {

struct SpareArguments {
  BANYAN_OPTION(bool, make, "Make it now if there is none, and wait for it");
  NoSandboxArgument sandbox;
};
BOOST_DESCRIBE_STRUCT(SpareArguments, (), (make, sandbox));

SpareStanding show_spare(Request& request, const SpareArguments& given) {
  const Workspace workspace = settled_workspace(request);
  SpareKeeper& keeper = request.services().spare_keeper;
  if (given.make) {
    if (keeper.standing(workspace).state == SpareState::off) {
      throw Error(
          ErrorKind::refused, "spares are switched off for " + workspace.name,
          fmt::format("Take directions.spare out of {}.", request.services().directories.settings_file().string()));
    }
    show_progress(request, "making a spare of " + workspace.name);
    keeper.make_now({workspace.id, request.caller(), !given.sandbox.no_sandbox}, request.stop());
  }
  return keeper.standing(workspace);
}

}  // namespace

std::string spare_text(const SpareStanding& spare) {
  if (spare.bytes) return fmt::format("A spare of {} is ready for the next direction.\n", human_size(*spare.bytes));
  if (spare.problem)
    return fmt::format("No spare could be made for the next direction: {}\n", printable(*spare.problem));
  if (spare.state == SpareState::making) return "A spare is being made for the next direction.\n";
  if (spare.state == SpareState::off) return "Spares are switched off by the setting directions.spare.\n";
  return "There is no spare. One is made after a direction is opened.\n";
}

Operation spare_operation() {
  return {.name = "direction.spare",
          .effect = Effect::records,
          .summary = "Show the copy that is kept ready for the next direction, and its disk use",
          .handler = handler_of<show_spare, spare_text>};
}

}  // namespace banyan
