#include "repository/sibling_links.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/mapped.h"
#include "base/text.h"
#include "commands/commands.h"
#include "deps/exclusions.h"
#include "direction/carry/record.h"
#include "direction/directions.h"
#include "git/repository.h"
#include "git/work_tree.h"
#include "store/database.h"

namespace banyan {
namespace {

constexpr std::chrono::minutes sibling_build_limit(30);
constexpr std::size_t shown_build_output = 4000;

LinkChoice link_choice(const SessionScope& session, const Root& root) {
  const std::string& direction = session.record().direction_id;
  const std::string stored = session.host().database.value(
      "SELECT choice FROM link_choices WHERE direction = ? AND root = ?", {direction, root.path.native()});
  return enum_named<LinkChoice>(stored).value_or(direction.empty() ? LinkChoice::none : LinkChoice::fitting);
}

/// So that a scope which cannot have links pays for no reading of manifests.
bool may_have_links(const SessionScope& session) {
  const auto& roots = session.scope().roots;
  return std::ranges::count(roots, RootKind::project, &Root::kind) > 1 &&
         std::ranges::any_of(roots, [&](const Root& root) { return link_choice(session, root) != LinkChoice::none; });
}

bool git_tracks(const SessionScope& session, const Root& root, const fs::path& path) {
  if (!enclosing_repository(root.path)) return false;
  const std::string relative = path.lexically_relative(root.path);
  return !session.git(root.path).run({"--literal-pathspecs", "ls-files", "-z", "--", relative}).empty();
}

std::optional<Worktree> worktree_around(const SessionScope& session, const fs::path& path) {
  const auto direction = Directions(session.host().database).with_id(session.record().direction_id);
  const Worktree* tree = direction ? innermost_around(direction->worktrees, path) : nullptr;
  return tree != nullptr ? std::optional(*tree) : std::nullopt;
}

void exclude_link_file(const SessionScope& session, const fs::path& file, bool excluded) {
  if (const auto tree = worktree_around(session, file)) {
    set_excluded(tree->common_dir, session.record().direction_id, file.lexically_relative(tree->path), excluded);
  } else if (const auto repository = enclosing_repository(file.parent_path()); repository && points_back(*repository)) {
    set_excluded(repository->common_dir, std::string(mainline_name), file.lexically_relative(repository->work_tree),
                 excluded);
  }
}

LinkGit link_git(const SessionScope& session, const Root& root) {
  return {.tracks = [&](const fs::path& path) { return git_tracks(session, root, path); },
          .exclude = [&](const fs::path& file, bool excluded) { exclude_link_file(session, file, excluded); },
          .wrote =
              [&](const fs::path& file) {
                if (const auto tree = worktree_around(session, file)) record_carried_contents(*tree, {file});
              }};
}

void relink(const SessionScope& session, const Siblings& siblings, const LinkNotice& warn) {
  for (const Root& root : session.scope().roots) {
    const LinkChoice choice = link_choice(session, root);
    if (choice == LinkChoice::none || !siblings.may_link_in(root)) continue;
    try {
      siblings.link(root, choice, link_git(session, root));
    } catch (const std::runtime_error& cause) {
      const std::string warning = fmt::format("warning: {} is not linked to its siblings: {}", root.name, cause.what());
      if (session.first_mention(warning)) warn(warning);
    }
  }
}

std::vector<PackageUse> uses_between_roots(const Siblings& siblings) {
  std::vector<PackageUse> uses;
  for (const std::string& root : siblings.graph().roots_in_order()) {
    std::ranges::move(siblings.uses_by(root), std::back_inserter(uses));
  }
  return uses;
}

}  // namespace

void choose_links(const SessionScope& session, LinkChoice choice) {
  Database& database = session.host().database;
  database.transaction([&] {
    database.execute("DELETE FROM link_choices WHERE direction <> '' AND direction NOT IN (SELECT id FROM directions)");
    for (const Root& root : session.scope().roots) {
      if (root.kind != RootKind::project) continue;
      database.execute("REPLACE INTO link_choices VALUES (?, ?, ?)",
                       {session.record().direction_id, root.path.native(), std::string(word_of(choice))});
    }
  });
}

void remove_links(const SessionScope& session) {
  const Siblings siblings(session.boundary());
  for (const Root& root : session.scope().roots) {
    if (siblings.may_link_in(root)) siblings.link(root, LinkChoice::none, link_git(session, root));
  }
}

std::vector<std::string> keep_siblings_linked(const SessionScope& session) {
  std::vector<std::string> notices;
  if (!may_have_links(session)) return notices;
  const Siblings siblings(session.boundary());
  const std::vector<PackageUse> uses = uses_between_roots(siblings);
  const auto before = mapped(uses, [&](const PackageUse& use) { return siblings.loaded(use); });
  relink(session, siblings, [&](const std::string& warning) { notices.push_back(warning); });
  for (std::size_t at = 0; at < uses.size(); ++at) {
    if (siblings.loaded(uses[at]).is_provider() != before[at].is_provider())
      notices.push_back(siblings.sentence(uses[at]));
  }
  return notices;
}

SiblingBuilds::SiblingBuilds(Session& session, LinkNotice progress, std::stop_token stop)
    : session_(session), progress_(std::move(progress)), stop_(std::move(stop)) {}

void SiblingBuilds::prepare(const std::string& root) {
  if (session_.scope().roots.size() < 2) return;
  const Siblings siblings(session_.boundary());
  if (siblings.uses_by(root).empty()) return;
  for (const Package* package :
       siblings.builds_for(root, [&](const Root& each) { return link_choice(session_, each); })) {
    // What is committed is the project's to build.
    const Root& owner = session_.scope().root(package->root);
    if (!package->built_file.empty() && git_tracks(session_, owner, package->built_file)) continue;
    relink(session_, siblings, progress_);
    build(*package, package->directory == owner.path ? owner.name : session_.scope().label(package->directory));
  }
  relink(session_, siblings, progress_);
}

void SiblingBuilds::build(const Package& package, const std::string& label) {
  const auto [known, is_new] = failures_.try_emplace(package.directory);
  if (is_new) {
    progress_(fmt::format("building {}: {}", label, printable(package.build_command)));
    const auto report = session_.part<Commands>()
                            ->start({package.build_command, package.directory, sibling_build_limit})
                            ->finish(stop_);
    const std::string_view output = trim(report.output);
    if (!report.succeeded()) {
      known->second =
          fmt::format("the build of {} failed\n{}", label,
                      printable(output.substr(output.size() - std::min(output.size(), shown_build_output))));
    }
  }
  if (!known->second.empty()) throw Error(ErrorKind::failed, known->second);
}

std::vector<std::string> link_siblings(Session& session, bool builds, const LinkNotice& progress,
                                       const std::stop_token& stop) {
  if (!may_have_links(session)) return {};
  const Siblings siblings(session.boundary());
  relink(session, siblings, progress);
  SiblingBuilds builder(session, progress, stop);
  for (const std::string& root : siblings.graph().roots_in_order()) {
    try {
      if (builds && !siblings.uses_by(root).empty()) builder.prepare(root);
    } catch (const Error& failure) {
      if (failure.kind() == ErrorKind::cancelled) throw;
      if (session.first_mention(failure.what())) progress(fmt::format("warning: {}", failure.what()));
    }
  }
  return mapped(uses_between_roots(siblings), [&](const PackageUse& use) { return siblings.sentence(use); });
}

void forget_link_exclusions(const Direction& direction) {
  for (const Worktree& tree : direction.worktrees) forget_exclusions(tree.common_dir, direction.id);
}

}  // namespace banyan
