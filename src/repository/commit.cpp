#include "repository/commit.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.h"
#include "commands/output_log.h"
#include "direction/ignored_files.h"
#include "direction/merge/landing.h"
#include "direction/refs/held_locks.h"
#include "git/hooks.h"
#include "git/linked_parts.h"
#include "git/repository.h"
#include "git/trees.h"
#include "index/file_table.h"
#include "repository/commit_customs.h"
#include "sandbox/git_views.h"
#include "sandbox/grant_command.h"
#include "sandbox/sandbox.h"
#include "session/git_runs.h"
#include "session/session.h"
#include "signing/signing_service.h"
#include "turn/unheld.h"

namespace banyan {
namespace {

void require_writable_root(const Scope& scope, const fs::path& path, const std::string& hint) {
  const Root* root = scope.owner(path);
  if (root != nullptr && root->writable) return;
  throw Error(ErrorKind::refused, fmt::format("{} is read-only in this session", scope.label(path)), hint);
}

/// The files that an entry stands for.
std::vector<fs::path> files_of(const ScopedRepository& repository, const StatusEntry& entry) {
  std::vector<fs::path> files{normal_path(repository.work_tree / entry.path)};
  if (!entry.original_path.empty()) files.push_back(repository.work_tree / entry.original_path);
  return files;
}

void check_staged(const Scope& scope, const ScopedRepository& repository, const RepositoryStatus& status) {
  for (const StatusEntry& entry : status.entries) {
    if (entry.staged == FileState::unchanged) continue;
    for (const fs::path& file : files_of(repository, entry)) {
      if (!is_within(file, repository.directory)) {
        throw Error(ErrorKind::refused,
                    fmt::format("{} is staged too, and lies outside {}", scope.label(file), repository.name()),
                    "Give the paths to commit.");
      }
      require_writable_root(scope, file, "It is staged. Give the paths to commit.");
    }
  }
}

/// Returns the untracked files among them, each ended by a NUL.
std::string check_paths(const Scope& scope, const ScopedRepository& repository, const RepositoryStatus& status,
                        const std::vector<std::string>& paths) {
  std::vector<fs::path> changed;
  std::string untracked;
  const auto layout = repository_at(repository.work_tree);
  const std::set<std::string> carried = layout ? carried_files({.git_dir = layout->git_dir}) : std::set<std::string>();
  for (const StatusEntry& entry : status.entries) {
    if (entry.unstaged == FileState::untracked && carried.contains(entry.path)) continue;
    if (entry.path.ends_with('/')) continue;  // A nested repository would become a submodule without an address.
    for (const fs::path& file : files_of(repository, entry)) {
      require_writable_root(scope, file, "Give paths that leave it out.");
      changed.push_back(file);
    }
    if (entry.unstaged == FileState::untracked) untracked += (repository.work_tree / entry.path).string() + '\0';
  }
  for (const std::string& path : paths) {
    const fs::path wanted = normal_path(repository.directory / path);
    if (std::ranges::any_of(changed, [&](const fs::path& file) { return is_within(file, wanted); })) continue;
    throw Error(ErrorKind::refused,
                fmt::format("{} has nothing to commit: it is unchanged, ignored or missing", scope.label(wanted)),
                "Nothing was committed. git_status lists the changed files.");
  }
  return untracked;
}

/// The index's entries that new files push out, where a folder has become a file or the other way round. They are as
/// `update-index --index-info` takes them.
std::string entries_in_the_way(const Git& git, const ScopedRepository& repository, const RepositoryStatus& status) {
  std::vector<std::string> arguments{"ls-files", "--stage", "--full-name", "-z", "--"};
  std::set<std::string> tops;
  for (const StatusEntry& entry : status.entries) {
    if (entry.unstaged != FileState::deleted) continue;
    fs::path path = repository.work_tree / entry.path;
    const bool is_folder_now = entry_exists(path);
    while (!entry_exists(path) && path.has_relative_path()) path = path.parent_path();
    if (is_folder_now || entry_type(path) != fs::file_type::directory) tops.insert(path);
  }
  arguments.insert(arguments.end(), tops.begin(), tops.end());
  return tops.empty() ? "" : git.run(arguments);
}

std::string bounded_output(std::string_view output) {
  OutputLog log;
  log.append(trim(output));
  return log.text();
}

ProcessResult run_commit(Git git, const std::string& message, const std::vector<std::string>& paths, bool is_partial,
                         const CommitManner& manner) {
  // Hooks inherit --literal-pathspecs, under which their own patterns would match nothing.
  std::vector<std::string> arguments{"--no-literal-pathspecs", "commit", "--quiet", "--file=-"};
  if (manner.no_verify) arguments.emplace_back("--no-verify");
  if (!manner.reflog_action.empty())
    git = git.with({{"GIT_REFLOG_ACTION", manner.reflog_action}}).with_setting("core.logAllRefUpdates=true");
  if (!paths.empty()) arguments.insert(arguments.end(), {is_partial ? "--only" : "--include", "--"});
  for (const std::string& path : paths) arguments.push_back(":(literal)" + path);
  return git.try_run(arguments, {.input = message});
}

}  // namespace

Git users_git(const SessionScope& session, const fs::path& directory) {
  session.tree_for_git(directory);
  SandboxPolicy policy = session.sandbox_policy();
  protect_unheld(policy, session);
  policy.runs_hooks = true;
  renew_view(policy, directory);
  Caller caller = policy.caller;
  const auto signer = std::make_shared<const SigningService>(policy, session.host().baselines);
  signer->admit(policy, caller.env);
  return {directory, caller,
          [signer, run = confined_runner(std::move(policy))](Command command, const RunOptions& options) {
            return run(std::move(command), options);
          }};
}

void require_unlocked_for_commit(const ScopedRepository& repository) {
  const auto layout = repository_at(repository.work_tree);
  if (!layout) return;
  std::vector<fs::path> locks = locks_of_head(*layout);
  locks.push_back(layout->git_dir / "index.lock");
  require_unlocked(locks);
}

HookOptions hook_surroundings(const SessionScope& session) {
  return {session.caller().home(),
          [session](const fs::path& path) { return grant_command("read", path.native(), session.settings()); }};
}

Committed commit_changes(const SessionScope& session, const ScopedRepository& repository, const std::string& message,
                         const std::vector<std::string>& paths, const CommitManner& manner) {
  const Scope& scope = session.scope();
  require_writable_root(scope, repository.directory,
                        session.record().narrowed
                            ? "Leave that to a session that can write there."
                            : "To commit there, add it as a writable project and run `banyan session fork`.");
  require_unlocked_for_commit(repository);
  const Git git = manner.git ? *manner.git : session.git(repository.directory);
  const RepositoryStatus status = read_status(git, paths, {}, StatusPart::uncounted);
  std::string untracked;
  if (paths.empty()) {
    check_staged(scope, repository, status);
  } else {
    untracked = check_paths(scope, repository, status, paths);
  }
  const auto layout = repository_at(repository.work_tree);
  if (layout && !untracked.empty()) require_excludes_in_sight(git, layout->common_dir);
  const Customs customs = manner.customs ? *manner.customs : commit_customs(session, git, repository.work_tree);
  const bool may_have_hooks = !manner.no_verify && customs.may_have_hooks;
  if (may_have_hooks) {
    const UserHooks hooks(git, repository.work_tree, repository.name(), hook_surroundings(session));
    for (const char* event : {"pre-commit", "prepare-commit-msg", "commit-msg"}) hooks.require_in_sight(event);
  }
  const std::string pushed_out = untracked.empty() ? "" : entries_in_the_way(git, repository, status);
  if (!untracked.empty()) {
    git.run({"add", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"}, {.input = untracked});
  }

  // A partial commit cannot turn a file into a folder, and is refused in the middle of a merge.
  const bool is_whole = layout && unfinished_git_operation(layout->git_dir).empty() &&
                        std::ranges::count(status.entries, FileState::conflicted, &StatusEntry::unstaged) == 0 &&
                        std::ranges::any_of(paths, [&](const std::string& path) {
                          return normal_path(repository.directory / path) == repository.work_tree;
                        });
  const bool is_partial = !paths.empty() && !is_whole;
  const Timestamp started = now();
  const ProcessResult result = run_commit(customs.ask_nothing() ? git : users_git(session, repository.directory),
                                          message, paths, is_partial, manner);
  note_git_run(session, started);
  if (result.status != 0) {
    if (!untracked.empty()) git.try_run({"update-index", "--force-remove", "-z", "--stdin"}, {.input = untracked});
    if (!pushed_out.empty()) git.try_run({"update-index", "-z", "--index-info"}, {.input = pushed_out});
    if (result.timed_out) {
      throw Error(ErrorKind::failed, "the commit was ended after 10 minutes:\n" + bounded_output(result.err),
                  "See with git_log whether it was made. Git may have left index.lock behind.");
    }
    // Git prints to stdout only when it finds nothing to commit; hooks print to stderr.
    if (paths.empty() && result.err.empty() && !result.out.empty()) {
      throw Error(ErrorKind::refused, "nothing is staged in " + repository.name(), "Give the paths to commit.");
    }
    throw Error(ErrorKind::failed,
                fmt::format("git or one of its hooks refused the commit, with exit status {}:\n{}", result.status,
                            bounded_output(result.err + result.out)),
                "Nothing was committed.");
  }

  const std::string listing = git.run(
      {"diff-tree", "-r", "-z", "--root", "--name-only", "--always", "--diff-merges=first-parent", "HEAD", "--"});
  const auto names = split(listing, '\0');  // the commit's id, and then its files
  Committed committed{.id = std::string(names.at(0)), .hook_output = bounded_output(result.err)};
  std::vector<std::string> files;
  for (const auto file : std::span(names).subspan(1))
    committed.files.push_back(scope.label(files.emplace_back(repository.work_tree / file)));
  // Its hooks get an index of their own, and git leaves in the real one what they have since reformatted.
  if (may_have_hooks && is_partial && !files.empty()) {
    without_hooks(git).run({"reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"},
                           {.input = nul_separated(files)});
  }
  return committed;
}

}  // namespace banyan
