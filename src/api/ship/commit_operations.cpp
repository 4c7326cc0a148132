// `banyan commit`.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/progress.h"
#include "api/shared_arguments.h"
#include "api/ship/commit_draft.h"
#include "api/turn_guard.h"
#include "api/typed.h"
#include "base/text.h"
#include "session/session.h"
#include "turn/turn.h"

namespace banyan {
namespace {

struct CommitContent {
  BANYAN_OPTIONAL_POSITIONAL(Strings, paths, "Only these roots, folders and files");
  BANYAN_OPTION(bool, staged, "Only what is staged");
  BANYAN_OPTION(std::string, agent, "The agent that drafts the message");
  ScopeArguments scope;
};
BOOST_DESCRIBE_STRUCT(CommitContent, (), (paths, staged, agent, scope));

std::vector<PlannedCommit> commits_for(Request& request, const CommitContent& given) {
  if (given.staged && !given.paths.empty()) throw Error(ErrorKind::usage, "--staged takes no paths");
  const auto session = request.session();
  const Scope& scope = session->scope();
  CommitSelection selection{.staged_only = given.staged};
  for (const std::string& typed : given.paths) {
    // As in git, a plain path starts where the user stands.
    const fs::path& cwd = request.caller().cwd;
    const bool is_from_here = typed.find(':') == std::string::npos && scope.owner(cwd) != nullptr;
    const fs::path here = request.caller().absolute(typed);
    if (const Root* root = scope.find(typed); root != nullptr && !(is_from_here && entry_exists(here))) {
      selection.paths.push_back(root->path);
    } else if (is_from_here && scope.owner(normal_path(here)) != nullptr) {
      selection.paths.push_back(normal_path(here));
    } else {
      selection.paths.push_back(request.boundary().locate(typed, Intent::write).path());
    }
    if (plan_commits(*session, {{selection.paths.back()}}, request.stop()).empty())
      throw Error(ErrorKind::refused, typed + " has nothing to commit: it is unchanged, ignored or missing",
                  "Nothing was committed.");
  }
  std::vector<PlannedCommit> plan = plan_commits(*session, selection, request.stop());
  if (plan.empty())
    throw Error(ErrorKind::refused, given.staged ? "nothing is staged" : "no repository has anything to commit");
  return plan;
}

struct CommitArguments : CommitContent {
  BANYAN_OPTION(std::optional<std::string>, message, "The message; without it an agent drafts one for you to confirm",
                .letter = 'm');
  BANYAN_OPTION(bool, no_verify, "Skip the hooks that can refuse a commit");
  NoCheckpointsArgument checkpoints;
};
BOOST_DESCRIBE_STRUCT(CommitArguments, (CommitContent), (message, no_verify, checkpoints));

struct MadeCommit {
  std::string name;
  std::string commit;
  Strings files;
};
BOOST_DESCRIBE_STRUCT(MadeCommit, (), (name, commit, files));

struct MadeCommits {
  std::string message;
  std::vector<MadeCommit> repositories;
};
BOOST_DESCRIBE_STRUCT(MadeCommits, (), (message, repositories));

std::string made_commits_text(const MadeCommits& made) {
  std::string text;
  for (const MadeCommit& each : made.repositories)
    text += fmt::format("{}: committed {} as {:.10}\n", each.name, counted(each.files.size(), "file"), each.commit);
  return text;
}

MadeCommits commit_everywhere(Request& request, const CommitArguments& given) {
  const auto session = request.session();
  if (given.message && trim(*given.message).empty()) throw Error(ErrorKind::usage, "the message is empty");
  if (!given.message && !request.interactive() && !request.options().yes)
    throw Error(ErrorKind::usage, "a commit needs a message",
                "Give one with -m, or pass --yes to take an agent's draft unread.");
  MadeCommits made{given.message.value_or("")};
  if (!given.message) {
    made.message = draft_commit_message(request, *session, commits_for(request, given));
    request.confirm(printable(made.message) + "\n\nCommit with this message?");
  }
  const auto work = session->begin_work();
  const std::vector<PlannedCommit> plan = commits_for(request, given);
  apply_no_checkpoints(request, *session);
  std::optional<Turn> turn;
  begin_with_checkpoint(request, *session,
                        [&] { turn.emplace(*session, TurnStart{TurnKind::tool, "commit " + made.message}); });
  const auto commits = commit_in_all(request.services().sessions, *session, plan, made.message, given.no_verify,
                                     progress_shower(request));
  for (std::size_t at = 0; at < plan.size(); ++at) {
    made.repositories.push_back({plan[at].repository.name(), commits[at].id, commits[at].files});
    if (!commits[at].hook_output.empty()) request.notice(printable(commits[at].hook_output));
  }
  std::ranges::for_each(turn->finish().notices, request.notifier());
  return made;
}

struct DraftedMessage {
  std::string message;
};
BOOST_DESCRIBE_STRUCT(DraftedMessage, (), (message));

DraftedMessage draft_message(Request& request, const CommitContent& given) {
  return {draft_commit_message(request, *request.session(), commits_for(request, given))};
}

}  // namespace

Operations commit_operations() {
  return {
      {.name = "commit",
       .reach = Reach::direction,
       .effect = Effect::executes,
       .summary = "Commit in every changed repository, or in none",
       .handler = handler_of<commit_everywhere, made_commits_text>},
      {.name = "review.draft_message",
       .door = Door::internal,
       .effect = Effect::executes,
       .summary = "Have an agent draft the message of a commit",
       .handler = handler_of<draft_message>},
  };
}

}  // namespace banyan
