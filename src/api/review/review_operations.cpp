// One diff across all repositories between checkpoints, for a page.
#include <fmt/format.h>

#include <algorithm>

#include "api/history/checkpoint_view.h"
#include "api/review/checkpoint_review.h"
#include "api/typed.h"
#include "turn/captured_scope.h"
#include "turn/change_summary.h"
#include "turn/turn_stretches.h"

namespace banyan {
namespace {

struct ReviewCheckpointsArguments {
  BANYAN_POSITIONAL(std::string, from, "A checkpoint");
  BANYAN_OPTIONAL_POSITIONAL(std::optional<std::string>, to, "Another one");
  BANYAN_OPTION(std::int64_t, turn, "Only the changes of this turn, which lies between them");
  BANYAN_OPTION(std::string, path, "Only this file, as root:path, without the usual cut");
};
BOOST_DESCRIBE_STRUCT(ReviewCheckpointsArguments, (), (from, to, turn, path));

Review review_checkpoints(Request& request, const ReviewCheckpointsArguments& given) {
  const auto named = request.named_session();
  const auto session = named ? named : request.session();
  Checkpoints& checkpoints = session->host().checkpoints;
  const Checkpoint from = checkpoints.get(given.from);
  const Checkpoint to = given.to ? checkpoints.get(*given.to) : CapturedScope(*session).capture();
  for (const auto& [one, other] : {std::pair(&from, &to), std::pair(&to, &from)}) {
    for (const CapturedRoot& root : one->roots) {
      if (other->root_at(root.path) == nullptr) request.notice(root.name + " is not compared: only one side has it.");
    }
  }
  const auto turn = session->host().turns.find(given.turn);
  if (const std::string others = turn ? describe_gaps(checkpoints, {*turn}) : ""; !others.empty())
    request.notice(others);
  const auto stretches = turn ? stretches_until(checkpoints, *turn, to) : std::vector<Transition>{{from, to}};
  const auto is_wanted = [&](const std::string& label) { return given.path.empty() || label == given.path; };
  return review_of(*session, stretches, is_wanted, request.stop(), !given.path.empty());
}

struct ReviewTurnArguments {
  BANYAN_REQUIRED(std::int64_t, turn, "Its id");
};
BOOST_DESCRIBE_STRUCT(ReviewTurnArguments, (), (turn));

TurnRecord review_turn(Request& request, const ReviewTurnArguments& given) {
  const auto session = request.required_session();
  const auto turn = session->host().turns.find(given.turn);
  if (!turn) {
    throw Error(ErrorKind::not_found, fmt::format("there is no turn {}", given.turn),
                "Its checkpoints may have been pruned.");
  }
  return *turn;
}

}  // namespace

Operations review_operations() {
  return {
      {.name = "review.checkpoints",
       .door = Door::internal,
       .summary = "The lines that changed from a checkpoint to another, or to now",
       .handler = handler_of<review_checkpoints>},
      {.name = "review.turn",
       .door = Door::internal,
       .summary = "A turn of the session that -s names, with the checkpoints around it",
       .handler = handler_of<review_turn>},
  };
}

}  // namespace banyan
