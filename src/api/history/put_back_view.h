#pragma once

#include "api/history/checkpoint_view.h"
#include "turn/undo.h"

// What undo and restore share: the preview, the question and the result.
namespace banyan {

inline constexpr std::size_t previewed_files = 200;

using Planner = std::function<RestorePlan(const PathSelection&)>;

/// Whoever asks for an undo or a restore.
struct Asker {
  std::function<void(const std::string&)> notice;
  /// Previews the plan until they accept it, and returns that one. What they leave out joins the selection.
  std::function<RestorePlan(const std::string& action, RestorePlan plan, PathSelection& selection, const Planner&)>
      agree;
  std::string program;  // "banyan", with the options that named the place
};

Asker asker_of(Request& request);

struct PutBackArguments {
  BANYAN_OPTION(bool, files_only, "Leave commits, branches, the stash and the index as they are");
  BANYAN_OPTION(bool, dry_run, "Only show what would change", .letter = 'n');
};
BOOST_DESCRIBE_STRUCT(PutBackArguments, (), (files_only, dry_run));

struct PutBackOutcome {
  std::optional<std::string> previous;      // the checkpoint that was saved first
  std::optional<std::int64_t> recorded_as;  // the turn
};
BOOST_DESCRIBE_STRUCT(PutBackOutcome, (), (previous, recorded_as));

/// A plan, and later what came of it.
struct PutBackReply {
  explicit PutBackReply(const RestorePlan& plan);

  bool applied = false;
  std::vector<FileChange> files;
  std::vector<GitChange> git;
  std::vector<FileChange> conflicts;
  std::vector<SkippedPath> skipped;
  Strings notices;
  Spread<PutBackOutcome> outcome;  // listed by the derived structs, as their last

  bool plan_is_empty;
  std::string headline;
  std::string command_to_undo;
  int exit_code = 0;
};
BOOST_DESCRIBE_STRUCT(PutBackReply, (), (applied, files, git, conflicts, skipped, notices));

std::string put_back_text(const PutBackReply& reply);

/// Passes on its notices, and names what it leaves alone.
void tell_about(const Asker& asker, const RestorePlan& plan);

/// A mistyped exception would put back the very file that it was meant to protect.
void require_effect_of_exceptions(const Strings& as_typed, const PathSelection& selection, const Planner& planner);

std::string undo_command(const Asker& asker, const TurnRecord& turn);

/// The exit status is 1 if nothing was changed.
void add_outcome(const Asker& asker, const SessionScope& session, const PutBack& done, PutBackReply& reply);

}  // namespace banyan
