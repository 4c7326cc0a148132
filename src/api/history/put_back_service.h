#pragma once

#include "api/history/put_back_view.h"

// Undoing and restoring. Neither needs a client.
namespace banyan {

struct UndoChoice;

BOOST_DESCRIBE_STRUCT(TurnOverlap, (), (turn, files));

struct UndoArguments {
  BANYAN_OPTION(Strings, except, "Leave this file or folder as it is");
  BANYAN_OPTION(bool, except_changed, "Leave the files that were changed since as they are");
  BANYAN_OPTION(bool, whole, "All bursts of a long run or an MCP connection, not just the last");
  BANYAN_OPTION(std::int64_t, turn, "This turn instead of the latest, even an undo", .minimum = 1);
  PutBackArguments how;
};
BOOST_DESCRIBE_STRUCT(UndoArguments, (), (except, except_changed, whole, turn, how));

struct UndoReply : PutBackReply {
  TurnRecord turn;
  std::size_t earlier_bursts = 0;
  std::vector<TurnOverlap> overlaps;

  std::string command_for_rest;  // if it is now partly undone
};
BOOST_DESCRIBE_STRUCT(UndoReply, (PutBackReply), (turn, earlier_bursts, overlaps, outcome));

struct RestoreArguments {
  BANYAN_POSITIONAL(std::string, id, "The checkpoint");
  BANYAN_OPTIONAL_POSITIONAL(Strings, paths, "Only these files and folders");
  BANYAN_OPTION(std::optional<std::string>, root, "Only this root");
  BANYAN_OPTION(Strings, except, "Leave this file or folder as it is");
  PutBackArguments how;
};
BOOST_DESCRIBE_STRUCT(RestoreArguments, (), (id, paths, root, except, how));

struct RestoreReply : PutBackReply {
  Checkpoint checkpoint;
};
BOOST_DESCRIBE_STRUCT(RestoreReply, (PutBackReply), (checkpoint, outcome));

/// Takes back a turn of the session if `own_turns`, else any in its roots.
UndoReply undo_turn(const SessionScope& asking, bool own_turns, const UndoArguments& given, const Asker& asker);

/// The same for turns that are chosen already, in one step.
UndoReply undo_chosen(const SessionScope& asking, const UndoChoice& choice, const UndoArguments& given,
                      const Asker& asker);

RestoreReply restore_files(const SessionScope& session, const RestoreArguments& given, const Asker& asker);

}  // namespace banyan
