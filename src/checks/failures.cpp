#include "checks/failures.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "deps/package_files.h"
#include "index/walk.h"

namespace banyan {
namespace {

bool is_installed_package(const std::string& label) {
  return label.find("node_modules/") != std::string::npos || label.find("site-packages/") != std::string::npos;
}

class FailurePlacer {
 public:
  FailurePlacer(const Boundary& boundary, fs::path directory, fs::path build_directory)
      : boundary_(boundary), directory_(std::move(directory)), build_directory_(std::move(build_directory)) {}

  std::optional<Failure> place(const PrintedFailure& printed) {
    const auto at = [&](const std::string& label, const PrintedPlace& where) {
      return Failure{label, where.line, where.column, printed.is_warning(), printed.message, printed.details};
    };
    std::optional<Failure> second_best;
    for (const PrintedPlace& where : printed.places) {
      const auto [known, is_new] = labels_.try_emplace({where.path, printed.directory, printed.go_package});
      if (is_new) known->second = label_of(path_in_url(where.path), printed);
      if (known->second.empty()) continue;
      if (!is_installed_package(known->second)) return at(known->second, where);
      if (!second_best) second_best = at(known->second, where);
    }
    const PrintedPlace& first = printed.places.front();
    if (!second_best && first.path.starts_with('/') && printed.message.starts_with("error")) {
      return at(first.path, first);
    }
    return second_best;
  }

 private:
  /// Empty unless it is a file of a root.
  std::string existing_label(const fs::path& path) const {
    try {
      const Location file = boundary_.locate(path.native(), Intent::read);
      if (boundary_.scope().owner(file.path()) == nullptr) return {};
      const auto status = file.status();
      return status && status->type == FileType::file ? file.label() : "";
    } catch (const Error&) {
      return {};
    }
  }

  std::string label_of(const std::string& path, const PrintedFailure& printed) {
    if (path.starts_with('/')) return existing_label(path);
    if (!printed.go_package.empty() && path.find('/') == std::string::npos) {
      if (std::string label = in_go_package(path, printed.go_package); !label.empty()) return label;
    }
    std::vector<fs::path> bases{directory_ / printed.directory, directory_, directory_ / build_directory_};
    // Cargo names files from the top of its workspace.
    for (fs::path above = directory_; above.has_relative_path();) bases.push_back(above = above.parent_path());
    for (const fs::path& base : bases) {
      if (std::string label = existing_label(base / path); !label.empty()) return label;
    }
    const auto found = files_ending_in(path);
    return found.size() == 1 ? found.front() : "";
  }

  /// A package's import path ends in its directory.
  std::string in_go_package(const std::string& name, const std::string& package) const {
    for (std::size_t slash = package.find('/');; slash = package.find('/', slash + 1)) {
      const std::string folder = slash == std::string::npos ? "" : package.substr(slash + 1);
      std::string label = existing_label(directory_ / folder / name);
      if (!label.empty() || folder.empty()) return label;
    }
  }

  /// For a command that changed its directory without a word.
  std::vector<std::string> files_ending_in(const std::string& path) {
    if (!by_name_) {
      by_name_.emplace();
      Omissions omissions;
      const FileQuery query{.within = boundary_.locate(directory_.native(), Intent::read)};
      for (const FileGroup& group : walk_files(boundary_, query, omissions)) {
        for (std::size_t file = 0; file < group.files.size(); ++file) {
          by_name_->emplace(fs::path(group.files[file].path).filename(), group.label(file));
        }
      }
    }
    const fs::path normal = fs::path(path).lexically_normal();
    std::vector<std::string> found;
    for (auto [entry, end] = by_name_->equal_range(normal.filename()); entry != end; ++entry) {
      if (entry->second.ends_with('/' + normal.string())) found.push_back(entry->second);
    }
    return found;
  }

  const Boundary& boundary_;
  fs::path directory_;
  fs::path build_directory_;
  std::map<std::tuple<std::string, std::string, std::string>, std::string> labels_;
  std::optional<std::multimap<std::string, std::string>> by_name_;
};

}  // namespace

std::vector<Failure> place_failures(const Boundary& boundary, const fs::path& directory,
                                    const fs::path& build_directory, const std::vector<PrintedFailure>& printed) {
  FailurePlacer placer(boundary, directory, build_directory);
  std::vector<Failure> failures;
  std::set<std::tuple<std::string, std::int64_t, std::int64_t, std::string>> seen;
  for (const PrintedFailure& each : printed) {
    auto failure = placer.place(each);
    if (failure && seen.emplace(failure->label, failure->line, failure->column, failure->message).second) {
      failures.push_back(std::move(*failure));
    }
  }
  std::ranges::stable_sort(failures, {}, &Failure::is_warning);
  return failures;
}

}  // namespace banyan
