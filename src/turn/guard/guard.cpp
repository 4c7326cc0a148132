#include "turn/guard/guard.h"

#include <fmt/format.h>

#include <algorithm>

#include "sandbox/backend.h"
#include "turn/captured_scope.h"
#include "turn/change_summary.h"
#include "turn/guard/control_search.h"
#include "turn/guard/lost_objects.h"
#include "turn/guard/review.h"

namespace banyan {
namespace {

bool is_long_run(const SessionScope& session, const Baseline& baseline, Timestamp until) {
  return baseline.is_run && until - baseline.started_at >= 1000 * checkpoint_setting(session.settings(), "long_run");
}

void add_checkpoints(Authorship& authorship, const Checkpoints& checkpoints, const TurnRecord& turn,
                     const Checkpoint& present) {
  authorship.turn = turn.id;
  authorship.is_unsure = authorship.is_unsure || turn.unsure;
  authorship.whole = Transition{checkpoints.get(turn.before), present};
  for (const TurnGap& gap : turn.gaps) authorship.gaps.push_back({checkpoints.get(gap.from), checkpoints.get(gap.to)});
}

/// Landlock cannot keep a session out of them.
void mend_objects(const SessionScope& session, const Transition& turn, GuardOutcome& review) try {
  if (turn.from.git_trees == turn.to.git_trees || !sandbox_backend(session.sandbox_policy()).is_landlock()) return;
  const CapturedScope files(session);
  const auto mended = bring_back_objects(session.host().checkpoints, files.source(), turn,
                                         files.origin({Occasion::before, TurnKind::restore}, "git's objects"));
  if (mended.empty()) return;
  review.has_written = true;
  review.notices.push_back(
      fmt::format("Git's objects in {} were deleted or damaged, and have been put back.", name_some(mended)));
} catch (const Error& cause) {
  review.notices.push_back(fmt::format("warning: git's objects could not be checked or put back: {}", cause.what()));
}

GuardOutcome guard_files(const SessionScope& session, const Baseline& baseline, const Authorship& authorship) {
  GuardOutcome objects;
  if (authorship.whole) mend_objects(session, *authorship.whole, objects);
  GuardOutcome review = review_controls(session, baseline, authorship);
  review.has_written = review.has_written || objects.has_written;
  review.notices.insert(review.notices.begin(), objects.notices.begin(), objects.notices.end());
  return review;
}

std::string guard_failure(const std::exception& cause) {
  return fmt::format(
      "warning: git's settings and hooks, and those of editors and agents, could not be checked for changes: {}",
      cause.what());
}

std::vector<std::string> guard_after_crash(const SessionScope& session, const Baseline& baseline,
                                           Authorship authorship) {
  SessionHost& host = session.host();
  const auto lock = host.turns.pass_gate(session.scope());
  for (const TurnRecord& turn : host.turns.abandoned()) {
    if (turn.session.id != session.id() || authorship.whole) continue;
    add_checkpoints(authorship, host.checkpoints, turn, CapturedScope(session).capture());
  }
  GuardOutcome review = guard_files(session, baseline, authorship);
  if (!review.note.empty()) host.turns.add_note(session.id(), review.note);
  return std::move(review.notices);
}

}  // namespace

Guard::Guard(SessionScope session, TurnKind kind)
    // A tool's caller reads the notices itself.
    : session_(std::move(session)), leaves_note_(kind != TurnKind::tool), baseline_(std::make_unique<Baseline>()) {
  baseline_->session = session_.record();
  baseline_->is_run = kind == TurnKind::run;
  baseline_->is_unsure = kind == TurnKind::between;
  begin_anew();
}

Guard::~Guard() = default;

void Guard::begin_anew() {
  baseline_->started_at = now();
  baseline_->controls = find_controls(session_);
  std::set<fs::path> of_git = baseline_->controls.git_dirs;
  of_git.insert(baseline_->controls.hook_folders.begin(), baseline_->controls.hook_folders.end());
  for (const auto& [path, control] : baseline_->controls.files) {
    if (control.role != ControlRole::project) of_git.insert(path);
  }
  baseline_->long_known = session_.known_all_along(std::move(of_git));
  has_reviewed_ = false;
  try {
    file_ = std::make_unique<BaselineFile>(session_.host().directories, *baseline_);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // Only a crash needs it, and a session without checkpoints must work on a full disk.
  }
}

void Guard::review(const TurnRecord& turn, Checkpoint& present) noexcept { review(&turn, &present, false); }

void Guard::review_without_checkpoints(bool is_unsure) noexcept { review(nullptr, nullptr, is_unsure); }

void Guard::review(const TurnRecord* turn, Checkpoint* present, bool is_unsure) noexcept {
  try {
    Authorship authorship{.is_unsure = is_unsure || baseline_->is_unsure || is_long_run(session_, *baseline_, now())};
    if (turn != nullptr) add_checkpoints(authorship, session_.host().checkpoints, *turn, *present);
    GuardOutcome review = guard_files(session_, *baseline_, authorship);
    std::ranges::move(review.notices, std::back_inserter(notices_));
    if (leaves_note_ && !review.note.empty()) session_.host().turns.add_note(session_.id(), review.note);
    if (present != nullptr && review.has_written) *present = CapturedScope(session_).capture();
  } catch (const std::exception& cause) {
    notices_.push_back(guard_failure(cause));
  }
  has_reviewed_ = true;
  file_.reset();
}

std::vector<std::string> guard_abandoned_turns(SessionHost& host, const Caller& caller) {
  std::vector<std::string> notices;
  try {
    for_each_abandoned_baseline(host.directories, [&](const Baseline& baseline, Timestamp died_by) {
      SessionRecord standing = baseline.session;
      if (!take_vanished_roots(standing.scope).empty()) standing.scope.primary_index = standing.scope.active_index = 0;
      if (standing.scope.roots.empty()) return;
      const SessionScope owner(host, std::move(standing), caller);
      const Authorship authorship{.is_unsure = baseline.is_unsure || is_long_run(owner, baseline, died_by),
                                  .sure_until = died_by};
      for (const std::string& notice : guard_after_crash(owner, baseline, authorship)) {
        notices.push_back(fmt::format("A turn of session {} was cut off. {}", owner.id(), notice));
      }
    });
  } catch (const std::exception& cause) {
    notices.push_back(guard_failure(cause));
  }
  return notices;
}

std::vector<std::string> guard_outlived_run(const SessionScope& session) {
  std::vector<std::string> notices;
  try {
    for_each_outlived_baseline(session.host().directories, session.id(), [&](const Baseline& baseline) {
      const Authorship authorship{.is_unsure = baseline.is_unsure || is_long_run(session, baseline, now())};
      std::ranges::move(guard_after_crash(session, baseline, authorship), std::back_inserter(notices));
    });
  } catch (const std::exception& cause) {
    notices.push_back(guard_failure(cause));
  }
  return notices;
}

}  // namespace banyan
