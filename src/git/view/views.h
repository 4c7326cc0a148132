#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "git/repository.h"
#include "git/view/layout.h"
#include "git/view/watched_files.h"
#include "os/watch.h"

namespace banyan {

/// What a sandbox must mount beside a view.
struct ViewMounts {
  std::map<fs::path, fs::path> read_only;     // the sources, by where they are shown
  std::map<fs::path, fs::path> hook_folders;  // the same, for writable copies
  std::vector<fs::path> guarded;              // files that the user's git runs or reads, to be kept as they are
};

/// The daemon's private git views. While a sandbox has one, it is exchanged with its repository as soon as either side
/// changes. If the kernel has reported no change, an exchange costs two `stat` calls.
class GitViews {
 public:
  /// Takes up the views beneath the folder that an earlier daemon did not see to their end.
  GitViews(const fs::path& directory, SecretFilter without_secret);
  GitViews(const GitViews&) = delete;
  GitViews& operator=(const GitViews&) = delete;
  ~GitViews();

  /// For a sandbox that is about to start. A failure becomes a notice, since its command may be the repair.
  ViewMounts open(const ViewLayout& layout, const CarryingGit& git, const std::vector<fs::path>& user_configs,
                  const fs::path& home);

  /// The next sandbox finds the user's hooks, name and signing, whatever sessions have made of them in the view.
  void renew(const ViewLayout& layout);

  /// Creates the view if need be. Returns what keeps something from being carried out; empty if nothing does.
  /// A failure becomes a notice, unless it is to be thrown.
  std::string exchange(const ViewLayout& layout, const CarryingGit& git, bool throws);

  /// Those that sandboxes may have changed, of the repositories in these folders.
  void exchange_within(const std::function<std::vector<fs::path>()>& places, const CarryingGit& git, bool throws);

  /// Carries out what the views of this repository hold, and brings those up to date whose folders are `needed`.
  void exchange_of(const Repository& repository, const std::set<fs::path>& needed, bool throws);

  /// False if no view can hold anything that its repository lacks.
  bool has_news();

  /// What the user has not been told yet of the mainline's views in these folders.
  std::vector<std::string> take_notices(const std::vector<fs::path>& places);
  std::vector<std::string> take_notices(const ViewLayout& layout);

  /// Before its folder is deleted.
  void forget(const ViewLayout& layout);

 private:
  struct View;
  using ViewPtr = std::shared_ptr<View>;
  struct Watching {
    std::weak_ptr<View> view;
    bool is_inside = false;
    std::string folder;
  };

  ViewPtr view_of(const ViewLayout& layout);
  std::vector<ViewPtr> all_views();
  void take_events();
  bool watch(const ViewPtr& view, const Fd& folder, const std::string& path, bool is_inside);
  WatchedFiles::Kernel kernel_for(const ViewPtr& view);
  void bring_up_to_date(const ViewPtr& view, bool patient);
  void try_bringing_up_to_date(const ViewPtr& view, bool patient);
  void tend(const std::stop_token& stop);
  void tend(const ViewPtr& view);
  void drop(const ViewPtr& view);

  SecretFilter without_secret_;
  std::mutex mutex_;
  std::map<fs::path, ViewPtr> views_;  // by their folders
  DirectoryWatcher watcher_;
  std::map<int, std::vector<Watching>> watchers_;
  std::jthread thread_;
};

}  // namespace banyan
