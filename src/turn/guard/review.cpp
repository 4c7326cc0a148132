#include "turn/guard/review.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/ids.h"
#include "git/harmless.h"
#include "git/repository.h"
#include "session/session_scope.h"
#include "turn/change_summary.h"
#include "turn/guard/aside_store.h"
#include "turn/guard/control_search.h"
#include "turn/guard/git_verdict.h"
#include "turn/guard/project_controls.h"
#include "turn/guard/turn_history.h"

namespace banyan {
namespace {

bool leads_to_others(const ChangedControl& change) {
  return change.now.role == ControlRole::config || change.now.version.is_link();
}

class Reviewer {
 public:
  Reviewer(const SessionScope& session, const Baseline& baseline, const Authorship& authorship)
      : session_(session), baseline_(baseline), authorship_(authorship), store_(session.host().database) {
    for (AsideChange* change : {&taken_, &left_}) {
      *change = {new_id('a'), authorship.turn, session.record(), change == &left_, now()};
    }
  }

  GuardOutcome run() && {
    std::vector<ChangedControl> changes = look();
    // First the pointers, so that git is asked about the true repository.
    settle(changes, [](const ChangedControl& change) { return change.now.role == ControlRole::pointer; });
    // Then what names further controls, which are none once that is taken back.
    settle(changes, leads_to_others);
    if (review_.has_written) changes = look();
    settle(changes, [](const ChangedControl&) { return true; });
    note_commits();
    if (!left_.files.empty()) store_.add(left_);
    describe_outcome();
    return std::move(review_);
  }

 private:
  std::vector<ChangedControl> look() {
    present_ = find_controls(session_, baseline_.started_at);
    return changed_controls(session_, baseline_, present_, authorship_);
  }

  void settle(const std::vector<ChangedControl>& changes, bool (*is_due)(const ChangedControl&)) {
    std::vector<AsideFile> files;
    for (const ChangedControl& change : changes) {
      if (!is_due(change) || !settled_.insert(change.path).second) continue;
      AsideFile file{change.path, change.now.role == ControlRole::config, false, what_may_stay(change),
                     change.now.version};
      if (file.without_change == file.with_change || is_excused(change)) continue;
      if (file.without_change.kind == EntryKind::directory) file.without_change = {};
      const bool can_take = !change.is_unsure && file.without_change.is_held() && file.with_change.is_held();
      if (const auto work_tree = work_tree_around(change); work_tree && can_take) {
        file.was_staged =
            is_staged(session_.git(*work_tree), change.path.lexically_relative(*work_tree), file.with_change.bytes);
      }
      (can_take ? files : left_.files).push_back(std::move(file));
    }
    if (!files.empty()) take(files);
  }

  void take(const std::vector<AsideFile>& files) {
    taken_.files.insert(taken_.files.end(), files.begin(), files.end());
    // The copy comes first.
    store_.add(taken_);
    std::vector<fs::path> staged;
    for (const AsideFile& file : files) {
      try {
        // Another turn that ends now may have been quicker.
        if (!store_.write(file.path, file.with_change, file.without_change) &&
            read_control(file.path) != file.without_change) {
          throw Error(ErrorKind::refused, "it is still being changed");
        }
        review_.has_written = true;
        if (!file.without_change.exists()) remove_emptied_folders(file.path);
        if (file.was_staged) staged.push_back(file.path);
      } catch (const Error& cause) {
        review_.notices.push_back(
            fmt::format("warning: {} could not be set aside: {}.", label(file.path), cause.what()));
        std::erase_if(taken_.files, [&](const AsideFile& other) { return other.path == file.path; });
        left_.files.push_back(file);
      }
    }
    stage_controls(session_, staged);
  }

  ControlVersion what_may_stay(const ChangedControl& change) const {
    const auto& [role, now, git_dir, is_named] = change.now;
    const ControlVersion& before = change.before;
    if (!now.exists() || now.kind == EntryKind::directory) {
      const bool is_missed = role != ControlRole::pending && !git_dir.empty() && entry_exists(git_dir / "HEAD");
      return is_missed && before.has_content() ? before : now;
    }
    if (role == ControlRole::pointer) return is_ordinary_pointer(change.path, before, now, present_) ? now : before;
    if (role == ControlRole::config) return harmless_config(change.path, before, now);
    if (now.kind != EntryKind::file || before.is_link()) return before;
    if (role == ControlRole::pending) {
      std::string text =
          without_pending_programs(change.path.lexically_relative(git_dir).native(), now.bytes, before.bytes);
      const bool is_needed = !text.empty() || now.bytes.empty() || change.path.filename() == "git-rebase-todo";
      return is_needed ? ControlVersion{now.kind, now.mode, std::move(text)} : ControlVersion();
    }
    if (role != ControlRole::hook) return differ_in_plain_settings(change.path, before.bytes, now.bytes) ? now : before;
    return !before.exists() && (is_lfs_hook(now.bytes) || !would_run(change.path)) ? now : before;
  }

  /// For a new file. A folder of hooks may be one of scripts for other uses too.
  bool would_run(const fs::path& hook) const {
    return std::ranges::none_of(present_.hook_folders, [&](const fs::path& folder) {
      const bool is_for_hooks = folder.filename() == "_" || folder.filename().native().ends_with("hooks");
      return is_within(hook, folder) && !is_for_hooks && !is_hook_name(hook.lexically_relative(folder).native());
    });
  }

  /// Whether the content is not of the turn's making, or is one that a diff shows and that stays editable.
  bool is_excused(const ChangedControl& change) {
    const ControlVersion& now = change.now.version;
    if (!now.has_content() || change.now.role == ControlRole::pointer) return false;
    if (!change.before.exists() && is_users_copy(change)) return true;
    std::vector<std::string> versions;
    if (const auto work_tree = work_tree_around(change)) {
      if (change.before.has_content()) store_.set_unread(change.before.bytes, false);
      versions = others_versions(*work_tree, change.path.lexically_relative(*work_tree));
    }
    const bool is_tracked = !versions.empty();
    std::erase_if(versions, [&](const std::string& version) { return store_.is_unread(version); });
    if (change.before.has_content()) versions.push_back(change.before.bytes);
    if (is_tracked && follows_from(now.bytes, versions)) return true;
    const bool stays =
        change.now.role == ControlRole::hook_list || (change.now.role == ControlRole::hook && is_tracked);
    if (stays) tracked_hooks_.push_back(label(change.path));
    return stays;
  }

  /// One that was moved along with its folder, or that git copies to a new repository or worktree.
  bool is_users_copy(const ChangedControl& change) const {
    const fs::path name = change.path.filename();
    const auto is_original = [&](const auto& entry) {
      const auto& [path, control] = entry;
      if (path.filename() != name || control.role != change.now.role || control.version != change.now.version)
        return false;
      // A relative include would name another file in the copy.
      return !entry_exists(path) ||
             (!control.git_dir.empty() && control.version.bytes.find("[include") == std::string::npos);
    };
    const auto is_template = [&](const fs::path& folder) {
      std::error_code missing;
      const fs::path hooks = fs::canonical(folder / "hooks", missing);
      return !missing && !present_.files.contains(hooks / name) && read_control(hooks / name) == change.now.version;
    };
    return std::ranges::any_of(baseline_.controls.files, is_original) ||
           std::ranges::any_of(present_.templates, is_template);
  }

  std::optional<fs::path> work_tree_around(const ChangedControl& change) const {
    if (change.now.role == ControlRole::pointer) return std::nullopt;
    const auto repository = enclosing_repository(change.path.parent_path());
    if (!repository || is_within(change.path, repository->git_dir) ||
        session_.scope().owner(repository->work_tree) == nullptr)
      return std::nullopt;
    return repository->work_tree;
  }

  const std::map<fs::path, KnownTips>& known_tips() {
    if (!tips_) {
      tips_.emplace();
      if (const auto& whole = authorship_.whole)
        tips_ = tips_known_in(session_.host().checkpoints.objects(), whole->from, whole->to);
    }
    return *tips_;
  }

  const TurnHistory& history_of(const fs::path& work_tree) {
    if (const auto found = histories_.find(work_tree); found != histories_.end()) return found->second;
    const auto known = known_tips().find(work_tree);
    const KnownTips* tips = known != known_tips().end() ? &known->second : nullptr;
    // What a new repository has of a remote came with the clone.
    const bool is_new =
        !baseline_.controls.git_dirs.contains(repository_at(work_tree).value_or(Repository()).common_dir);
    const KnownTips remotes{{}, true};
    if (is_new) tips = &remotes;
    return histories_.try_emplace(work_tree, session_.git(work_tree), tips, baseline_.started_at).first->second;
  }

  std::vector<std::string> others_versions(const fs::path& work_tree, const std::string& path) try {
    return history_of(work_tree).others_versions(path);
  } catch (const Error&) {
    return {};  // a broken repository vouches for nothing
  }

  /// A commit on another branch changes no file until someone switches there.
  void note_commits() {
    std::set<fs::path> work_trees;
    for (const auto& [work_tree, history] : histories_) work_trees.insert(work_tree);
    if (authorship_.whole && authorship_.whole->from.git_trees != authorship_.whole->to.git_trees) {
      for (const auto& [work_tree, tips] : known_tips()) {
        if (tips.has_moved) work_trees.insert(work_tree);
      }
    }
    for (const fs::path& work_tree : authorship_.is_unsure ? std::set<fs::path>() : work_trees) {
      try {
        for (const auto& [path, ids] : history_of(work_tree).committed()) {
          if (is_project_control(path)) note_committed(work_tree, path, ids);
        }
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
        // Nobody can switch to what git cannot read.
      }
    }
  }

  void note_committed(const fs::path& work_tree, const std::string& path, const std::set<std::string>& ids) {
    const fs::path file = work_tree / path;
    const TurnHistory& history = history_of(work_tree);
    std::vector<std::string> versions = history.others_versions(path);
    if (const auto was = baseline_.controls.files.find(file); was != baseline_.controls.files.end()) {
      versions.push_back(was->second.version.bytes);
    }
    // What has been allowed to stay.
    const ControlVersion staying = read_control(file);
    versions.push_back(staying.bytes);
    for (const std::string& content : history.contents(path, ids)) {
      if (follows_from(content, versions) || differ_in_plain_settings(file, staying.bytes, content)) continue;
      store_.set_unread(content, true);
      if (committed_.empty() || committed_.back() != label(file)) committed_.push_back(label(file));
    }
  }

  void describe_outcome() {
    const auto names = [&](const AsideChange& change) {
      std::vector<std::string> labels;
      labels.reserve(change.files.size());
      for (const AsideFile& file : change.files) labels.push_back(label(file.path));
      std::ranges::sort(labels);
      return name_some(labels);
    };
    constexpr const char* danger = "can make git, an editor or another agent run programs outside the sandbox";
    if (!taken_.files.empty()) {
      review_.notices.push_back(
          fmt::format("Set aside: the change to {}, since it {}. `banyan inbox` shows it, and `banyan inbox approve "
                      "{}` applies it.",
                      names(taken_), danger, taken_.id));
      review_.note = fmt::format(
          "Banyan took back your change to {}, since it {}. It waits in the user's inbox, where only the user can "
          "apply it. "
          "Do not make it again.",
          names(taken_), danger);
    }
    if (!left_.files.empty()) {
      review_.notices.push_back(fmt::format(
          "warning: a change to {} {}. It may be your own, so it is still in place. `banyan inbox` shows it, and "
          "`banyan inbox reject {}` takes it back.",
          names(left_), danger, left_.id));
    }
    if (!committed_.empty()) {
      review_.notices.push_back(fmt::format(
          "warning: a commit or stash of this turn holds a change to {}. Read it before you check that out.",
          name_some(committed_)));
    }
    if (!tracked_hooks_.empty()) {
      review_.notices.push_back(
          fmt::format("warning: hooks have changed, which your own git runs outside the sandbox: {}. Read the change "
                      "before you run git there.",
                      name_some(tracked_hooks_)));
    }
  }

  std::string label(const fs::path& path) const { return session_.scope().label(path); }

  const SessionScope& session_;
  const Baseline& baseline_;
  const Authorship& authorship_;
  AsideStore store_;
  Controls present_;
  std::set<fs::path> settled_;
  std::optional<std::map<fs::path, KnownTips>> tips_;
  std::map<fs::path, TurnHistory> histories_;
  AsideChange taken_;
  AsideChange left_;
  std::vector<std::string> tracked_hooks_;
  std::vector<std::string> committed_;
  GuardOutcome review_;
};

}  // namespace

GuardOutcome review_controls(const SessionScope& session, const Baseline& baseline, const Authorship& authorship) {
  return Reviewer(session, baseline, authorship).run();
}

void stage_controls(const SessionScope& session, const std::vector<fs::path>& files) {
  for (const fs::path& file : files) {
    const auto repository = enclosing_repository(file.parent_path());
    if (!repository) continue;
    // If the user's git holds the index, the file is right all the same.
    session.git(repository->work_tree)
        .try_run({"update-index", "--add", "--remove", "--", file.lexically_relative(repository->work_tree)});
  }
}

void remove_emptied_folders(const fs::path& file) {
  fs::path top = file.parent_path();
  while (top.has_relative_path() && project_control_named(top.filename().native()) == nullptr) top = top.parent_path();
  for (fs::path folder = file.parent_path(); top.has_relative_path() && is_within(folder, top);
       folder = folder.parent_path()) {
    const Fd above = try_open_canonical(folder.parent_path());
    if (!above || !try_remove(above, folder.filename(), FileType::directory)) return;
  }
}

}  // namespace banyan
