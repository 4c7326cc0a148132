#include "git/view/views.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "base/error.h"
#include "base/text.h"
#include "base/thread.h"
#include "git/view/hook_folders.h"
#include "os/delete_tree.h"
#include "os/file_times.h"

namespace banyan {
namespace {

/// From a sandbox's plan until it surely holds its lock.
constexpr Timestamp view_start_ms = 10'000;
constexpr Timestamp view_remembered_ms = 10 * 60'000;
constexpr Timestamp view_retry_ms = 1000;
constexpr Timestamp view_kept_ms = 30LL * 24 * 60 * 60'000;
/// There while a view may hold something that its repository lacks.
constexpr const char* open_layout_file = "open.v1";

std::pair<std::uint64_t, std::uint64_t> folders_identity(const ViewLayout& layout) {
  const auto inode = [](const fs::path& path) { return try_followed_status(path).value_or(FileStatus()).inode; };
  return {inode(layout.real), inode(layout.inside())};
}

/// On disk, since an exchange may happen while nobody looks.
void leave_view_notice(const ViewLayout& layout, std::string notice) {
  const std::string waiting = read_file(layout.state / "notices").value_or("");
  notice.push_back('\0');
  if (waiting.find(notice) == std::string::npos)
    replace_file(private_directory(layout.state) / "notices", waiting + notice);
}

bool lies_in_any(const fs::path& path, const std::vector<fs::path>& places) {
  return std::ranges::any_of(places, [&](const fs::path& place) { return is_within(path, place); });
}

void link_borrowed(const ViewLayout& layout) {
  std::error_code exists;
  if (entry_exists(layout.borrowed)) return;
  private_directory(layout.borrowed.parent_path());
  fs::create_directory_symlink(layout.real, layout.borrowed, exists);
}

}  // namespace

struct GitViews::View {
  explicit View(const ViewLayout& first)
      : real(first.real), state(first.state), is_directions(first.direction), layout(first) {}

  const fs::path real;
  const fs::path state;
  const bool is_directions;
  std::atomic<bool> changed = true;  // as the kernel has reported
  std::atomic<bool> changed_inside = true;
  std::atomic<bool> is_open = false;
  std::atomic<bool> is_settled = false;  // false while it is being exchanged too

  std::vector<std::string> changed_paths;  // under the mutex of all views

  std::mutex mutex;  // for all below
  ViewLayout layout;
  CarryingGit git;
  std::optional<ViewMemory> memory;
  std::optional<WatchedFiles> watched;
  ExchangeReport report;
  std::pair<std::uint64_t, std::uint64_t> identity;
  bool is_watched = true;
  bool is_dropped = false;
  bool renews = false;
  Timestamp opened_at = 0;
  Timestamp exchanged_at = 0;

  bool is_at_rest() const { return now() - opened_at > view_start_ms && !is_view_in_use(layout); }

  /// It at most lags behind its repository, which matters only to the sandboxes that have it.
  bool has_nothing_to_carry_out() const {
    return is_settled && !changed_inside && report.is_complete() && identity == folders_identity(layout);
  }
  /// A sandbox that starts later brings it up to date.
  bool can_wait() const { return has_nothing_to_carry_out() && !is_view_in_use(layout); }

  /// An empty path stands for all.
  void note_change(bool is_inside, std::string path) {
    constexpr std::size_t most_paths = 1000;
    if (changed_paths.size() >= most_paths) changed_paths.assign(1, "");
    if (changed_paths.empty() || changed_paths.back() != path) changed_paths.push_back(std::move(path));
    changed = true;
    if (is_inside) changed_inside = true;
  }

  void use(const ViewLayout& present, const CarryingGit& carrying) {
    if (present.roots != layout.roots || present.direction != layout.direction) is_settled = false;
    layout = present;
    git = carrying;
  }

  void mark_open() {
    if (is_open) return;
    write_all(open_file(private_directory(layout.state) / open_layout_file, O_WRONLY | O_CREAT | O_TRUNC).get(),
              format_layout(layout));
    is_open = true;
  }
};

GitViews::GitViews(const fs::path& directory, SecretFilter without_secret)
    : without_secret_(std::move(without_secret)) {
  for (const fs::path& group : entries_of_type(directory, fs::file_type::directory)) {
    for (const fs::path& state : entries_of_type(group, fs::file_type::directory)) {
      run_and_log_failure([&] {
        const auto layout = parse_layout(read_file(state / open_layout_file).value_or(""));
        const Timestamp used = try_followed_status(state).value_or(FileStatus()).modified_ns / 1'000'000;
        if (layout && entry_exists(layout->real) && layout->state == fs::canonical(state)) {
          (views_[layout->state] = std::make_shared<View>(*layout))->is_open = true;
        } else if (group.filename().native().starts_with("mainline-") && now() - used > view_kept_ms) {
          delete_tree(entries_of_type(group, fs::file_type::directory).size() == 1 ? group : state);
        }
      });
    }
  }
}

GitViews::~GitViews() = default;

GitViews::ViewPtr GitViews::view_of(const ViewLayout& layout) {
  const std::lock_guard lock(mutex_);
  if (!thread_.joinable()) thread_ = start_thread([this](const std::stop_token& stop) { tend(stop); });
  ViewPtr& view = views_[layout.state];
  // A direction's repository can be relocated.
  if (!view || view->real != layout.real) view = std::make_shared<View>(layout);
  return view;
}

std::vector<GitViews::ViewPtr> GitViews::all_views() {
  const std::lock_guard lock(mutex_);
  std::vector<ViewPtr> all;
  all.reserve(views_.size());
  for (const auto& [state, view] : views_) all.push_back(view);
  return all;
}

void GitViews::take_events() {
  const std::lock_guard lock(mutex_);
  watcher_.drain([&](int watch, std::string_view name) {
    if (watch == DirectoryWatcher::overflow) {
      for (const auto& [state, view] : views_) view->note_change(true, "");
    } else if (const auto found = watchers_.find(watch); found != watchers_.end()) {
      for (const auto& watcher : found->second) {
        if (const ViewPtr view = watcher.view.lock())
          view->note_change(watcher.is_inside, name.empty() ? watcher.folder : (watcher.folder + '/').append(name));
      }
    }
  });
}

bool GitViews::watch(const ViewPtr& view, const Fd& folder, const std::string& path, bool is_inside) {
  const std::lock_guard lock(mutex_);
  const int number = watcher_.add(folder);
  if (number < 0) {
    view->is_watched = false;
    return false;
  }
  auto& views = watchers_[number];
  if (std::ranges::none_of(views, [&](const auto& other) { return other.view.lock() == view && other.folder == path; }))
    views.push_back({view, is_inside, path});
  return view->is_watched;
}

WatchedFiles::Kernel GitViews::kernel_for(const ViewPtr& view) {
  // The view holds these.
  return {[this, weak = std::weak_ptr(view)](const Fd& folder, const std::string& path, bool is_inside) {
            return watch(weak.lock(), folder, path, is_inside);
          },
          [this, &paths = view->changed_paths] {
            take_events();
            const std::lock_guard lock(mutex_);
            return std::exchange(paths, {});
          }};
}

void GitViews::bring_up_to_date(const ViewPtr& view, bool patient) {
  constexpr int attempts = 3;
  take_events();
  if (view->is_dropped) return;
  if (!view->changed && view->is_settled && view->identity == folders_identity(view->layout)) return;
  if (!view->memory) view->memory.emplace(view->layout);
  WatchedFiles& watched = view->watched ? *view->watched : view->watched.emplace(kernel_for(view));
  const ExchangeOptions options{view->git, without_secret_, patient, view->is_at_rest(), &watched, view->renews};
  for (int attempt = 0; attempt < attempts; ++attempt) {
    // After trouble, and before a view is cleared out, everything is looked at.
    if (options.at_rest || !view->report.is_complete() || !view->is_watched ||
        view->identity != folders_identity(view->layout)) {
      watched.forget("");
    }
    view->is_settled = false;
    view->changed_inside = false;
    view->changed = false;
    view->exchanged_at = now();
    view->is_watched = reports_all_changes(try_open_canonical(view->real)) &&
                       reports_all_changes(try_open_canonical(private_directory(view->layout.inside())));
    view->identity = folders_identity(view->layout);
    view->report = exchange_view(view->layout, *view->memory, options);
    for (const std::string& notice : view->report.notices) leave_view_notice(view->layout, notice);
    if (view->report.finished || !view->report.held_up.empty()) break;
  }
  view->is_settled = view->report.finished && !view->report.has_locks && view->is_watched;
}

void GitViews::try_bringing_up_to_date(const ViewPtr& view, bool patient) try {
  bring_up_to_date(view, patient);
} catch (const std::exception& cause) {
  view->report.finished = false;
  run_and_log_failure([&] {
    leave_view_notice(view->layout, fmt::format("warning: the sandbox's git and {} could not be brought in step: {}. "
                                                "Nothing is lost, and each command tries again.",
                                                view->real.string(), cause.what()));
  });
}

ViewMounts GitViews::open(const ViewLayout& layout, const CarryingGit& git, const std::vector<fs::path>& user_configs,
                          const fs::path& home) {
  const ViewPtr view = view_of(layout);
  std::unique_lock lock(view->mutex);
  if (view->is_dropped) {
    lock.unlock();
    return open(layout, git, user_configs, home);
  }
  view->use(layout, git);
  view->mark_open();
  link_borrowed(layout);
  open_file(view_lock_file(layout), O_RDONLY | O_CREAT);
  try_bringing_up_to_date(view, true);
  ViewMounts mounts;
  if (view->memory) {
    const std::size_t copied = view->memory->hook_folders.size();
    add_controls(layout, *view->memory, view->report.work_trees, user_configs, home, mounts);
    if (view->memory->hook_folders.size() > copied) {
      view->is_settled = false;
      try_bringing_up_to_date(view, true);
    }
  }
  view->opened_at = now();
  view->renews = false;
  mounts.read_only[layout.borrowed / "objects"] = layout.real / "objects";
  for (const std::string& name : view->report.borrowed) mounts.read_only[layout.borrowed / name] = layout.real / name;
  for (const std::string& name : view->report.too_large) mounts.read_only[layout.real / name] = layout.real / name;
  return mounts;
}

void GitViews::renew(const ViewLayout& layout) {
  const ViewPtr view = view_of(layout);
  const std::lock_guard lock(view->mutex);
  view->renews = true;
  view->is_settled = false;
}

std::string GitViews::exchange(const ViewLayout& layout, const CarryingGit& git, bool throws) {
  const ViewPtr view = view_of(layout);
  const std::lock_guard lock(view->mutex);
  view->use(layout, git);
  throws ? bring_up_to_date(view, true) : try_bringing_up_to_date(view, true);
  return view->report.held_up;
}

void GitViews::exchange_within(const std::function<std::vector<fs::path>()>& places, const CarryingGit& git,
                               bool throws) {
  std::vector<ViewPtr> views = all_views();
  std::erase_if(views, [](const ViewPtr& view) { return !view->is_open; });
  if (views.empty()) return;
  const std::vector<fs::path> folders = places();
  for (const ViewPtr& view : views) {
    if (!lies_in_any(view->real, folders)) continue;
    const std::lock_guard lock(view->mutex);
    if (!view->git) view->git = git;
    take_events();
    if (view->is_directions ? view->has_nothing_to_carry_out() : !throws && view->can_wait()) continue;
    throws ? bring_up_to_date(view, true) : try_bringing_up_to_date(view, true);
  }
}

void GitViews::exchange_of(const Repository& repository, const std::set<fs::path>& needed, bool throws) {
  std::vector<ViewPtr> views = all_views();
  std::erase_if(views, [&](const ViewPtr& view) {
    return !view->is_open || !(is_within(repository.common_dir, view->real) ||
                               lies_in_any(view->real, {repository.common_dir, repository.work_tree}));
  });
  // Last, so that they get what the others have carried out.
  std::ranges::partition(views, [&](const ViewPtr& view) { return !needed.contains(view->state); });
  for (const ViewPtr& view : views) {
    const std::lock_guard lock(view->mutex);
    take_events();
    if (!view->git || (!needed.contains(view->state) && view->has_nothing_to_carry_out())) continue;
    throws ? bring_up_to_date(view, true) : try_bringing_up_to_date(view, true);
    if (needed.contains(view->state)) view->renews = false;
  }
}

bool GitViews::has_news() {
  take_events();
  return std::ranges::any_of(all_views(),
                             [](const ViewPtr& view) { return view->is_open && (view->changed || !view->is_settled); });
}

std::vector<std::string> GitViews::take_notices(const ViewLayout& layout) {
  const ViewPtr view = view_of(layout);
  const std::lock_guard lock(view->mutex);
  const std::string waiting = read_file(layout.state / "notices").value_or("");
  if (!waiting.empty()) fs::remove(layout.state / "notices");
  const auto notices = split(waiting, '\0');
  return {notices.begin(), notices.end()};
}

std::vector<std::string> GitViews::take_notices(const std::vector<fs::path>& places) {
  std::vector<std::string> notices;
  for (const ViewPtr& view : all_views()) {
    if (view->is_directions || !lies_in_any(view->real, places)) continue;
    std::unique_lock lock(view->mutex);
    const ViewLayout layout = view->layout;
    lock.unlock();
    std::ranges::move(take_notices(layout), std::back_inserter(notices));
  }
  return notices;
}

void GitViews::forget(const ViewLayout& layout) {
  const ViewPtr view = view_of(layout);
  const std::lock_guard lock(view->mutex);
  drop(view);
}

void GitViews::drop(const ViewPtr& view) {
  view->is_dropped = true;
  const std::lock_guard lock(mutex_);
  std::erase_if(views_, [&](const auto& entry) { return entry.second == view; });
  for (auto& [number, views] : watchers_) {
    std::erase_if(views, [&](const auto& other) { return other.view.expired() || other.view.lock() == view; });
    if (views.empty()) watcher_.remove(number);
  }
  std::erase_if(watchers_, [](const auto& entry) { return entry.second.empty(); });
}

void GitViews::tend(const std::stop_token& stop) {
  constexpr int tick_ms = 250;
  // Git changes several files in a row.
  constexpr int quiet_ms = 15;
  constexpr Timestamp longest_delay_ms = 150;
  const Wakeup stopping;
  const std::stop_callback on_stop(stop, [&] { stopping.raise(); });
  while (wait_readable({stopping.fd(), watcher_.fd()}, tick_ms) != 0) {
    const Timestamp woken = now();
    do {
      take_events();
    } while (now() - woken < longest_delay_ms && wait_readable({watcher_.fd()}, quiet_ms) == 0);
    for (const ViewPtr& view : all_views()) run_and_log_failure([&] { tend(view); });
  }
}

void GitViews::tend(const ViewPtr& view) {
  const std::unique_lock lock(view->mutex, std::try_to_lock);
  if (!lock || view->is_dropped) return;
  const bool rests = view->is_at_rest();
  if (!rests) view->mark_open();
  if (!view->is_open && now() - std::max(view->opened_at, view->exchanged_at) > view_remembered_ms) return drop(view);
  if (!view->is_open || !view->git) return;
  const bool is_due = (rests || !view->is_settled) && now() - view->exchanged_at > view_retry_ms;
  if (!view->changed && !is_due) return;
  if (!is_due && view->can_wait()) return;
  if (rests) view->is_settled = false;
  try_bringing_up_to_date(view, false);
  if (rests && !entry_exists(view->real)) return drop(view);
  if (!rests || !view->report.finished || !view->is_at_rest()) return;
  view->memory->hook_folders.clear();
  view->watched.reset();
  fs::remove(view->layout.state / open_layout_file);
  view->is_open = false;
}

}  // namespace banyan
