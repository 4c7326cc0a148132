#pragma once

#include <list>

#include "git/view/agreement.h"
#include "git/view/layout.h"
#include "git/view/ref_store.h"

// One exchange between a view and its repository. It compares each ref, file and setting on both sides with what they
// last agreed on, and copies it from the side that has changed. Every step can be repeated. The parts of the work, in
// the files beside this one, share what is declared here.
//
// It runs no git in the view, whose config an agent wrote, and none at all unless there is a new pack.
namespace banyan {

/// Which way the changes to something go.
enum class Flow {
  none,
  forced,  // it is kept as it is outside
  inward,  // a change inside lasts there, until the outside changes
  both,
};

/// The repository's git directory, or that of a linked worktree or a submodule in it.
struct MirroredDirectory {
  std::string prefix;                             // from the top, with a final slash
  const MirroredDirectory* repository = nullptr;  // that of a linked worktree
  fs::path work_tree;                             // empty if it has none
  ViewAccess access = ViewAccess::none;           // to that
  std::size_t id_size = 0;
  bool is_new = false;  // it is being carried out for the first time
  Digests inside;
  Digests outside;
  std::set<std::string> unlisted;  // its entries that are too large, or unreadable, on one side
  std::unique_ptr<RefStore> inside_refs;
  std::unique_ptr<RefStore> outside_refs;

  bool is_linked() const { return repository != nullptr; }
  const std::string& common_prefix() const { return is_linked() ? repository->prefix : prefix; }
};

struct ViewedWorkTree {
  fs::path path;
  std::string prefix;  // of its git directory
  std::string common_prefix;
  std::size_t id_size = 0;
};

/// A folder of untracked hooks outside the git directory, of which the view has a copy too.
struct HookFolder {
  ViewedWorkTree tree;
  DigestCache inside;
  DigestCache outside;
};

/// What lasts from one exchange to the next. Only the agreements need to outlast the daemon.
struct ViewMemory {
  explicit ViewMemory(const ViewLayout& layout);

  Agreement files;
  Agreement refs;
  DigestCache inside;
  DigestCache outside;
  std::string settled_refs;  // the digest of the files that held the refs, when they last needed nothing
  std::set<std::string> packs;
  /// By git directory: the state in which its LFS contents needed nothing, and whether the view has copies of some.
  std::map<std::string, std::pair<std::string, bool>> large_files;
  std::map<fs::path, HookFolder> hook_folders;
  /// By git directory and folder of hooks: the index's digest, and what that tracks there.
  std::map<std::pair<std::string, fs::path>, std::pair<std::string, std::set<std::string>>> tracked_hooks;
};

struct ExchangeReport {
  bool finished = true;    // false if git was in the way, so that it must be repeated
  bool has_locks = false;  // inside, which must go if their sandbox ends
  std::string held_up;     // what keeps something from being carried out
  std::vector<std::string> notices;
  // What a sandbox needs, each from the top of the repository's git directory.
  std::vector<std::string> borrowed;
  std::vector<std::string> too_large;
  std::vector<ViewedWorkTree> work_trees;  // the writable ones

  bool is_complete() const { return finished && held_up.empty(); }
};

struct ExchangeOptions {
  CarryingGit git;
  SecretFilter without_secret;
  bool patient = true;
  bool at_rest = false;  // no sandbox has the view or is about to, so it can be cleared out
  WatchedFiles* watched = nullptr;
  bool renews = false;  // the user's hooks, name and signing replace what was made of them inside
};

/// Creates the view if need be. Throws if a side cannot be written.
ExchangeReport exchange_view(const ViewLayout& layout, ViewMemory& memory, const ExchangeOptions& options);

/// False where git's own parts are links, as some tools make them to share those among repositories.
bool can_have_view(const fs::path& common_dir);

/// The views of one scope share it, and each sandbox that has one holds a lock on it while it lives.
inline fs::path view_lock_file(const ViewLayout& layout) { return layout.state.parent_path() / "in-use"; }
bool is_view_in_use(const ViewLayout& layout);

/// Keeps all other exchanges with the repository out, for as long as the result is held.
Fd lock_for_exchange(const fs::path& real);

struct Exchange {
  const ViewLayout& layout;
  ViewMemory& memory;
  const ExchangeOptions& options;
  Side inside;
  Side outside;
  std::list<MirroredDirectory> directories;  // each before those that lie in it
  ExchangeReport report;
  bool moved_refs = false;

  /// For what all worktrees share.
  Flow shared_flow(const MirroredDirectory& directory) const;
  /// Notes that a write outside has met a lock or a change.
  void put_off(const std::string& name);
  void tell(const std::string& notice) { report.notices.push_back(notice); }
};

/// Finds the git directories, creates and deletes those that one side has, and lists their files.
void find_directories(Exchange& exchange);

void mirror_objects(Exchange& exchange, const MirroredDirectory& directory);
/// Once the repository has them all, and no sandbox the view.
void clear_out_objects(Exchange& exchange, const MirroredDirectory& directory);

Flow flow_of_file(const Exchange& exchange, const MirroredDirectory& directory, const std::string& name);
void mirror_files(Exchange& exchange, const MirroredDirectory& directory);
void mirror_hook_folder(Exchange& exchange, const fs::path& folder, HookFolder& hooks);
void mirror_settings(Exchange& exchange, const MirroredDirectory& directory);
void mirror_refs(Exchange& exchange, const MirroredDirectory& directory);

}  // namespace banyan
