// `direction push` and `direction pr`.
#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "api/areas.h"
#include "api/progress.h"
#include "api/ship/forge_access.h"
#include "api/ship/push_service.h"
#include "api/typed.h"
#include "base/shell.h"
#include "base/text.h"
#include "direction/direction_lock.h"
#include "direction/merge/commit_messages.h"
#include "direction/remote_branches.h"
#include "forge/pull_text.h"

namespace banyan {
namespace {

struct PushArguments : NamedDirection, PushChoices {
  NoSandboxArgument sandbox;
};
BOOST_DESCRIBE_STRUCT(PushArguments, (NamedDirection, PushChoices), (sandbox));

PushReport push_command(Request& request, const PushArguments& given) {
  return push_direction(request, named_target(request, given.name), given);
}

struct PullArguments : NamedDirection {
  BANYAN_OPTION(bool, draft, "Open them as drafts");
  BANYAN_OPTION(std::string, title, "The title of those that are opened");
  BANYAN_OPTION(std::string, body, "Their text, above the repository's template");
  BANYAN_OPTION(std::string, base, "The branch to merge into, if not the one that the direction started from");
  PushChoices push;
  NoSandboxArgument sandbox;
};
BOOST_DESCRIBE_STRUCT(PullArguments, (NamedDirection), (draft, title, body, base, push, sandbox));

BOOST_DEFINE_ENUM_CLASS(PullOutcome, opened, updated, unchanged, merged, failed);

struct PublishedPull {
  std::string name;
  PullOutcome outcome = PullOutcome::unchanged;
  std::string url;
  Strings after;
  Omittable<std::string> error;
  Omittable<std::string> hint;
};
BOOST_DESCRIBE_STRUCT(PublishedPull, (), (name, outcome, url, after, error, hint));

struct PublishedSet : PushReport {
  std::vector<PublishedPull> pull_requests;  // in the order to merge them
};
BOOST_DESCRIBE_STRUCT(PublishedSet, (PushReport), (pull_requests));

/// Each step can be repeated, and finds what an earlier run has made, so running it again resumes.
class PullPublisher {
 public:
  PullPublisher(Request& request, const DirectionTarget& target, const PullArguments& given)
      : request_(request), target_(target), given_(given), store_(request.services().database, target.direction.id) {}

  std::vector<PublishedPull> publish(const PushReport& pushed) {
    for (const auto& [tree, needed] : in_merging_order(target_)) {
      const ShownPush& push =
          pushed.repositories.at(static_cast<std::size_t>(tree - target_.direction.worktrees.data()));
      if (push.outcome == PushOutcome::unchanged) continue;
      Part& part = parts_.emplace_back(request_, target_, *tree, PublishedPull{.name = tree->name, .after = needed});
      attempt(part, [&] { find_or_open(part, push); });
    }
    std::vector<SetMember> set;
    for (Part& part : parts_) {
      std::erase_if(part.shown.after, [&](const std::string& name) {
        return std::ranges::none_of(parts_, [&](const Part& other) { return other.tree.name == name; });
      });
      // One that is missing must still keep the others from being merged alone.
      set.push_back({part.tree.name, part.shown.url.empty() ? "its branch " + part.tree.branch : part.shown.url,
                     part.shown.after});
    }
    std::vector<PublishedPull> shown;
    for (Part& part : parts_) {
      if (part.shown.outcome < PullOutcome::merged) attempt(part, [&] { link(part, set, shown.size()); });
      shown.push_back(part.shown);
    }
    return shown;
  }

 private:
  struct Part {
    Part(Request& request, const DirectionTarget& target, const Worktree& worktree, PublishedPull pull)
        : tree(worktree), access(request, target, worktree), shown(std::move(pull)) {}
    const Worktree& tree;
    ForgeAccess access;
    PublishedPull shown;
    std::unique_ptr<Forge> forge;
    std::int64_t number = 0;
  };

  static void attempt(Part& part, const std::function<void()>& step) try { step(); } catch (const Error& cause) {
    if (cause.kind() == ErrorKind::cancelled) throw;
    part.shown.outcome = PullOutcome::failed;
    part.shown.error = cause.what();
    part.shown.hint = unless_empty(cause.hint());
  }

  void find_or_open(Part& part, const ShownPush& push) {
    const Worktree& tree = part.tree;
    show_progress(request_, "asking the forge of " + tree.name);
    const std::optional<StoredPull> stored = store_.of(tree.path);
    if (stored) part.shown.url = stored->url;
    if (given_.base.empty() && tree.base_branch.empty())
      throw Error(ErrorKind::refused, "it was started from no branch", "Name the one to merge into with --base.");
    RemoteBranch base = upstream_of(part.access.git(), given_.base.empty() ? tree.base_branch : given_.base);
    if (!given_.base.empty()) base.branch = given_.base;
    NewPull wanted{.source = part.access.repository_of(push.remote, true),
                   .branch = tree.branch,
                   .base = base.branch,
                   .is_draft = given_.draft};
    const ForgeRepository repository = receiving_repository(part, wanted.source, base.remote, push.remote);
    part.forge = part.access.open(repository);

    std::optional<PullRequest> pull;
    if (stored && stored->repository == repository) pull = part.forge->get(stored->number);
    const bool is_done = pull && pull->state == PullState::merged && pull->head_commit == push.commit;
    if (!is_done && (!pull || pull->state != PullState::open)) pull = part.forge->find_open(wanted);
    if (push.outcome != PushOutcome::up_to_date) part.shown.outcome = PullOutcome::updated;
    if (is_done) part.shown.outcome = PullOutcome::merged;
    if (!pull) {
      describe_work(part, push.commit, base, wanted);
      pull = part.forge->create(wanted);
      part.shown.outcome = PullOutcome::opened;
    }
    if (part.shown.outcome != PullOutcome::opened && !(given_.title + given_.body).empty())
      request_.notice(fmt::format("The pull request of {} exists, and keeps its title and text.", tree.name));
    part.number = pull->number;
    part.shown.url = pull->url;
    const bool is_as_seen = stored && stored->url == pull->url && part.shown.outcome == PullOutcome::unchanged;
    if (!is_as_seen)
      store_.save(
          {tree.name, tree.path, repository, pull->number, pull->url, standing_of(*pull, {}, {}, false), now()});
  }

  /// The branch may have gone to a fork of the repository that its base follows.
  static ForgeRepository receiving_repository(const Part& part, const ForgeRepository& source,
                                              const std::string& base_remote, const std::string& pushed_remote) {
    if (base_remote == pushed_remote) return source;
    if (const std::string doubt = sessions_part_in_remote(part.tree, base_remote); !doubt.empty())
      throw Error(ErrorKind::refused, doubt, "Banyan opens no pull request there.");
    try {
      ForgeRepository upstream = part.access.repository_of(base_remote, false);
      return upstream.site == source.site ? upstream : source;
    } catch (const Error& cause) {
      if (cause.kind() != ErrorKind::not_found) throw;
      return source;
    }
  }

  void describe_work(const Part& part, const std::string& commit, const RemoteBranch& base, NewPull& pull) const {
    const Git& git = part.access.git();
    std::string start = answer_of(git, {"merge-base", commit, base.tracking_ref()});
    if (start.empty()) start = part.tree.base_commit;
    const std::string log = git.run({"log", "-z", "--no-merges", "--no-show-signature", "--reverse", "--max-count=200",
                                     "--format=%B", commit, '^' + start, "--"});
    const std::vector<std::string_view> messages = split(log, '\0');
    const auto subject_of = [](std::string_view message) { return std::string(message.substr(0, message.find('\n'))); };
    pull.title = given_.title;
    if (pull.title.empty() && messages.size() > 1) pull.title = subject_in_goal(target_.direction.goal);
    if (pull.title.empty()) pull.title = messages.empty() ? target_.direction.name : subject_of(messages.front());

    std::string text = given_.body;
    if (text.empty() && messages.size() == 1) text = messages.front().substr(subject_of(messages.front()).size());
    if (text.empty() && messages.size() > 1) {
      for (const std::string_view message : messages) text += fmt::format("- {}\n", subject_of(message));
    }
    // The base's, as a forge would take it.
    const std::string newest = answer_of(git, {"rev-parse", "--quiet", "--verify", base.tracking_ref()});
    pull.body = trim(fmt::format("{}\n\n{}", trim(text), pull_template(git, newest.empty() ? start : newest)));
  }

  void link(Part& part, const std::vector<SetMember>& set, std::size_t own) {
    show_progress(request_, "linking the pull request of " + part.tree.name);
    // Read again just now, since no forge can refuse a write over a newer text.
    const std::string body = part.forge->get(part.number).body;
    const std::string linked = with_set_section(body, set, own);
    if (linked == body) return;
    part.forge->set_body(part.number, linked);
    if (part.shown.outcome == PullOutcome::unchanged) part.shown.outcome = PullOutcome::updated;
  }

  Request& request_;
  const DirectionTarget& target_;
  const PullArguments& given_;
  PullStore store_;
  std::list<Part> parts_;
};

PublishedSet publish_pulls(Request& request, const PullArguments& given) {
  const DirectionTarget target = named_target(request, given.name);
  const DirectionLock lock(request.services().direction_locks, target.direction, "published");
  std::set<fs::path> published;
  for (const Worktree& tree : target.direction.worktrees) {
    if (PullStore(request.services().database, target.direction.id).of(tree.path)) published.insert(tree.path);
  }
  PublishedSet set{push_direction(request, target, given.push, published)};
  if (set.exit_code != 0 || given.push.dry_run) return set;
  set.pull_requests = PullPublisher(request, target, given).publish(set);
  if (set.pull_requests.empty()) {
    throw Error(ErrorKind::refused, given.name + " has no commits to open a pull request for");
  }
  if (std::ranges::count(set.pull_requests, PullOutcome::failed, &PublishedPull::outcome) > 0) set.exit_code = 1;
  return set;
}

std::string published_text(const PublishedSet& set) {
  std::string text = push_text(set);
  if (set.pull_requests.empty()) return text;
  text += set.pull_requests.size() > 1 ? "\nPull requests, in the order to merge them:\n" : "\n";
  for (const PublishedPull& pull : set.pull_requests) {
    text +=
        printable(fmt::format("{}: {}{}{}\n", pull.name, word_of(pull.outcome), pull.url.empty() ? "" : " ", pull.url));
    if (pull.error) text += fmt::format("  {}\n", *pull.error);
    if (pull.hint) text += fmt::format("  hint: {}\n", *pull.hint);
  }
  const std::string name = shell_word(set.direction);
  return text + (set.exit_code != 0
                     ? fmt::format("All branches are pushed. `banyan direction pr {}` goes on from here.\n", name)
                     : fmt::format("`banyan direction checks {}` shows their checks and reviews.\n", name));
}

}  // namespace

Operations publish_operations() {
  return {
      {.name = "direction.push",
       .effect = Effect::executes,
       .summary = "Push the branch of each changed repository, with your own credentials",
       .handler = handler_of<push_command, push_text>},
      {.name = "direction.pr",
       .effect = Effect::executes,
       .summary = "Push, and open or update one linked pull request for each changed repository",
       .handler = handler_of<publish_pulls, published_text>},
  };
}

}  // namespace banyan
