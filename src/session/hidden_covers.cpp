#include "session/hidden_covers.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <algorithm>
#include <thread>

#include "base/text.h"
#include "contents/object_id.h"
#include "git/config.h"
#include "git/index_file.h"
#include "git/repository.h"
#include "index/file_table.h"
#include "index/ignore_settings.h"
#include "os/file_times.h"
#include "sandbox/backend.h"
#include "sandbox/tools/git_settings.h"

namespace banyan {
namespace {

// Each is a mount, which every start pays for.
constexpr std::size_t most_hidden_paths = 500;
constexpr std::size_t hidden_paths_named = 5;

std::uint32_t size_of(const IndexEntry& entry) { return entry.status[8]; }

/// A repository's hidden paths, and what its index has at and beneath them.
struct HiddenInRepository {
  Repository repository;
  std::vector<fs::path> paths;
  IndexEntries tracked;

  void read_index() {
    try {
      tracked = banyan::read_index(repository);
    } catch (const Error&) {
      return;  // git does nothing there either
    }
    std::vector<std::string> wanted;
    for (const fs::path& path : paths) {
      wanted.push_back(path.lexically_relative(repository.work_tree));
      wanted.push_back(wanted.back() + '/');
    }
    std::erase_if(tracked, [&](const IndexEntry& entry) { return !lies_beneath(entry.path, wanted); });
  }

  /// Git reads a file whatever its status if it is no older than the index, or if its entry has been marked for that.
  bool would_be_read() const {
    const auto index = try_followed_status(repository.git_dir / "index");
    return index && std::ranges::any_of(tracked, [&](const IndexEntry& entry) {
             const auto file = try_followed_status(repository.work_tree / entry.path);
             return S_ISREG(entry.mode) && file && file->size > 0 &&
                    (size_of(entry) == 0 || entry.modified_second() >= index->modified_ns / 1'000'000'000);
           });
  }

  void settle_index(const SessionScope& session) {
    const auto is_of_this_second = [&](const IndexEntry& entry) {
      const auto file = try_followed_status(repository.work_tree / entry.path);
      return file && file->modified_ns / 1'000'000'000 == (now() - 20) / 1000;
    };
    while (std::ranges::any_of(tracked, is_of_this_second)) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    session.git(repository.work_tree).try_run({"update-index", "-q", "--unmerged", "--refresh", "--force-write-index"});
    read_index();
  }
};

void make_stand_in(const fs::path& path, const IndexEntry& entry) {
  fs::create_directories(path.parent_path());
  if (entry_exists(path)) return;  // one of a conflict's other stages
  if (S_ISLNK(entry.mode)) {
    fs::create_symlink(std::string(std::max(size_of(entry), 1U), '-'), path);
  } else if (S_ISREG(entry.mode)) {
    const Fd file = open_file(path, O_WRONLY | O_CREAT | O_EXCL);
    fs::resize_file(path, size_of(entry));
    set_mode(file, entry.mode & S_IXUSR);
  } else {
    fs::create_directory(path);
  }
  const timespec time{entry.modified_second(), entry.status[3]};
  utimensat(AT_FDCWD, path.c_str(), std::array{time, time}.data(), AT_SYMLINK_NOFOLLOW);
}

std::string literal_git_pattern(std::string_view path, std::string_view backslash) {
  std::string pattern;
  for (const char letter : path) {
    if (std::string_view("*?[ ").find(letter) != std::string_view::npos) pattern += backslash;
    pattern += std::string_view("\n\r\"\\").find(letter) != std::string_view::npos ? '?' : letter;
  }
  return pattern;
}

class HidingPlanner {
 public:
  HidingPlanner(const SessionScope& session, const SandboxPolicy& policy, const HiddenFiles& hidden)
      : session_(session), policy_(policy), hidden_paths_(hidden.paths) {}

  Hiding plan() && {
    std::vector<fs::path> paths = hidden_paths_;
    // What it leads to is among them.
    std::erase_if(paths, [](const fs::path& path) { return entry_type(path) == fs::file_type::symlink; });
    if (paths.empty()) return {};
    if (!policy_.enabled) {
      warn("without a sandbox, commands can read the hidden {}", paths);
      return std::move(hiding_);
    }
    if (paths.size() > most_hidden_paths) {
      throw Error(ErrorKind::refused,
                  fmt::format("{} paths are hidden, and a sandbox can cover only {}", paths.size(), most_hidden_paths),
                  "Hide the folders that hold them instead, or narrow the patterns that `banyan grant list` shows.");
    }
    if (sandbox_backend(policy_).is_landlock()) {
      leave_out(paths);
    } else {
      cover(paths);
    }
    // A cover goes with the file that it was mounted on, when an editor replaces that.
    for (const Grant& cover : hiding_.covers) {
      hiding_.state += fmt::format("{} {} {}\n", cover.path.string(), cover.source.string(),
                                   try_followed_status(cover.path).value_or(FileStatus()).inode);
    }
    return std::move(hiding_);
  }

 private:
  void leave_out(const std::vector<fs::path>& paths) {
    std::vector<fs::path> exposed;
    for (const fs::path& path : paths) {
      const auto holds_it = [&](const Root& root) { return root.writable && is_within(path, root.path); };
      if (std::ranges::any_of(policy_.scope.roots, holds_it)) {
        exposed.push_back(path);
      } else {
        hiding_.covers.push_back({Grant::Kind::hide, path});
      }
    }
    warn("Landlock cannot hide what lies in a writable root, so commands can read and change {}. Banyan's tools refuse",
         exposed);
  }

  void cover(const std::vector<fs::path>& paths) {
    std::map<fs::path, HiddenInRepository> repositories;
    for (const fs::path& path : paths) {
      const auto repository = enclosing_repository(path.parent_path());
      if (repository && policy_.scope.owner(repository->work_tree) != nullptr) {
        repositories.try_emplace(repository->work_tree, HiddenInRepository{*repository})
            .first->second.paths.push_back(path);
      } else {
        cover_untracked(path);
      }
    }
    for (auto& [work_tree, hidden] : repositories) {
      hidden.read_index();
      if (hidden.would_be_read()) hidden.settle_index(session_);
      cover_in(hidden);
    }
    const fs::path folder = make_folder();
    for (Grant& cover : hiding_.covers) {
      if (!cover.source.empty()) cover.source = folder / cover.source;
    }
    if (texts_.contains("git/config")) hiding_.git_settings = folder / "git";
    warn("git tracks the hidden {}, so commands can still read what was committed or staged", tracked_);
  }

  void cover_untracked(const fs::path& path) {
    const bool is_folder = entry_type(path) == fs::file_type::directory;
    hiding_.covers.push_back({Grant::Kind::hide, path, is_folder ? "" : "empty"});
  }

  void cover_in(const HiddenInRepository& hidden) {
    const fs::path& work_tree = hidden.repository.work_tree;
    std::string excluded;
    for (const fs::path& path : hidden.paths) {
      const std::string name = std::to_string(hiding_.covers.size());
      const bool is_folder = entry_type(path) == fs::file_type::directory;
      const std::size_t earlier = stand_ins_.size();
      for (const IndexEntry& entry : hidden.tracked) {
        const fs::path file = work_tree / entry.path;
        if (is_within(file, path) && (file == path ? S_ISREG(entry.mode) && !is_folder : is_folder)) {
          stand_ins_.emplace_back(normal_path(name / file.lexically_relative(path)), entry);
        }
      }
      if (stand_ins_.size() > earlier) {
        hiding_.covers.push_back({Grant::Kind::hide, path, name});
        tracked_.push_back(path);
        continue;
      }
      cover_untracked(path);
      if (!is_folder && !is_ignored(path)) {
        excluded += fmt::format("/{}\n", literal_git_pattern(path.lexically_relative(work_tree).native(), "\\"));
      }
    }
    std::string settings = hidden.tracked.empty() ? "" : "checkStat = minimal\ntrustctime = false\n";
    const std::string name = std::to_string(texts_.size());
    if (!excluded.empty()) {
      texts_["git/ignore-" + name] = users_ignore_rules(hidden.repository) + '\n' + excluded;
      settings += fmt::format("excludesFile = {}/ignore-{}\n", confined_hiding_directory, name);
    }
    if (settings.empty()) return;
    texts_["git/" + name] = "[core]\n" + settings;
    texts_["git/config"] += fmt::format("[includeIf \"gitdir:{}\"]\npath = {}\n",
                                        literal_git_pattern(hidden.repository.git_dir.native(), R"(\\)"), name);
  }

  bool is_ignored(const fs::path& path) const {
    const Root& root = *policy_.scope.owner(path);
    const NodePtr node = session_.host()
                             .tables.current(session_.boundary(), root)
                             .top->find(path.lexically_relative(root.path).native());
    return !node || node->ignored;
  }

  /// A session may have chosen which file they are in.
  std::string users_ignore_rules(const Repository& repository) const {
    const fs::path file = repository.work_tree / IgnoreSettings::read(policy_.caller, repository).excludes_file;
    std::error_code missing;
    const fs::path real = fs::canonical(file, missing);
    const bool is_covered =
        std::ranges::any_of(hidden_paths_, [&](const fs::path& path) { return is_within(real, path); });
    return missing || is_covered || !is_file_of_rules(real) ? "" : read_git_file(file);
  }

  /// It is named by its content, so commands share one. The next daemon deletes it.
  fs::path make_folder() const {
    std::string content;
    for (const auto& [name, text] : texts_) content += fmt::format("{} {} {}", name, text.size(), text);
    for (const auto& [name, entry] : stand_ins_) {
      content += fmt::format("{} {} {} {}\n", name.string(), entry.mode, size_of(entry), entry.modified_second());
    }
    const fs::path all = fs::canonical(private_directory(policy_.directories.runtime / "sessions" / "hiding"));
    fs::path folder = all / ObjectId::of(content).hex();
    if (entry_exists(folder)) return folder;
    const fs::path draft = private_directory(all / draft_name());
    const ScopeExit tidy([&] {
      std::error_code renamed;
      fs::remove_all(draft, renamed);
    });
    private_directory(draft / "git");
    for (const auto& [name, text] : texts_) write_all(open_file(draft / name, O_WRONLY | O_CREAT).get(), text);
    for (const auto& [name, entry] : stand_ins_) make_stand_in(draft / name, entry);
    std::error_code made_meanwhile;
    fs::rename(draft, folder, made_meanwhile);
    return folder;
  }

  void warn(fmt::format_string<std::string> sentence, const std::vector<fs::path>& paths) {
    std::vector<std::string> labels;
    labels.reserve(paths.size());
    for (const fs::path& path : paths) labels.push_back(printable(policy_.scope.label(path)));
    if (!labels.empty()) hiding_.warnings.push_back(fmt::format(sentence, join_some(labels, hidden_paths_named)));
  }

  const SessionScope& session_;
  const SandboxPolicy& policy_;
  const std::vector<fs::path>& hidden_paths_;
  Hiding hiding_;
  std::map<std::string, std::string> texts_{{"empty", ""}};  // these two by their names in the folder
  std::vector<std::pair<fs::path, IndexEntry>> stand_ins_;
  std::vector<fs::path> tracked_;
};

}  // namespace

Hiding plan_hiding(const SessionScope& session, const SandboxPolicy& policy, const HiddenFiles& hidden) {
  return HidingPlanner(session, policy, hidden).plan();
}

}  // namespace banyan
