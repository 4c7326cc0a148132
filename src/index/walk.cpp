#include "index/walk.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "index/encoding_rules.h"
#include "index/ignore_files.h"
#include "index/tracked_files.h"

namespace banyan {
namespace {

constexpr std::size_t most_listed_files = 2'000'000;

std::string with_final_slash(const std::string& path) { return path.ends_with('/') ? path : path + '/'; }

std::string label_prefix_of(const Scope& scope, const fs::path& directory) {
  const Root* root = scope.owner(directory);
  return root != nullptr && root->path == directory ? root->name + ':' : with_final_slash(scope.label(directory));
}

class Walker {
 public:
  Walker(const Boundary& boundary, const FileQuery& query, Omissions& omissions, std::stop_token stop)
      : boundary_(boundary), scope_(boundary.scope()), query_(query), omissions_(omissions), stop_(std::move(stop)) {}

  FileGroup walk(const Location& start) {
    FileGroup group{start.open_directory(), label_prefix_of(scope_, start.path())};
    group_prefix_size_ = with_final_slash(start.path()).size();
    glob_prefix_size_ = query_.within ? with_final_slash(query_.within->path()).size() : group_prefix_size_;
    const Root* root = scope_.owner(start.path());
    const fs::path& top = root != nullptr ? root->path : start.path();
    visit(group, start.path(),
          {rules_above(start.path(), top, boundary_.caller(), omit_),
           EncodingRules::above(start.path(), top, boundary_.caller()), enclosing_repository(start.path())});
    return group;
  }

 private:
  struct InForce {
    IgnoreRules rules;
    EncodingRules encodings;
    std::optional<Repository> repository;
    const PathSet* only = nullptr;  // in an ignored folder: what git tracks there
  };

  void visit(FileGroup& group, const std::string& path, InForce here) {
    throw_if_stopped(stop_);
    const std::string relative = path.substr(std::min(group_prefix_size_, path.size()));
    Fd directory = try_open_beneath(group.directory, relative, OpenAs::directory);
    if (!directory) {
      if (!means_gone(errno)) omit_(path, std::generic_category().message(errno));
      return;
    }
    const auto entries = list_entries(directory);
    const auto has = [&](const std::string& name) {
      return std::ranges::binary_search(entries, name, {}, &DirectoryEntry::name);
    };
    if (!relative.empty() && has(".git")) {
      if (const auto repository = repository_at(path)) {
        here = {first_rules(path, repository, boundary_.caller(), omit_),
                EncodingRules::at_top(path, repository, boundary_.caller()), repository, here.only};
      }
    }
    if (here.only == nullptr && has(".gitignore")) here.rules = with_gitignore(here.rules, directory, path, omit_);
    if (has(".gitattributes")) here.encodings = here.encodings.with_file_in(directory, path);
    directory.close();

    const std::string prefix = with_final_slash(path);
    std::string inner;
    for (const DirectoryEntry& entry : entries) {
      if (entry.type == FileType::special || entry.name == ".git") continue;
      inner.assign(prefix).append(entry.name);
      if (boundary_.hidden() && boundary_.hides(inner)) continue;
      const bool is_directory = entry.type == FileType::directory;
      if (is_directory ? is_walked_apart(inner) : !is_wanted(inner)) continue;
      PathSet tracked;
      const PathSet* only = here.only;
      if (only == nullptr && here.rules.ignores(inner, is_directory)) {
        if (here.repository) tracked = PathSet(tracked_.at(*here.repository, inner, omit_));
        only = &tracked;
      }
      if (only != nullptr && !only->leads_to(inner, is_directory)) continue;
      if (is_directory) {
        visit(group, inner, {here.rules, here.encodings, here.repository, only});
        continue;
      }
      count_file();
      group.files.push_back({inner.substr(group_prefix_size_), entry.type == FileType::link});
      if (const EncodingName encoding = here.encodings.of(inner)) group.files.back().encoding = *encoding;
    }
  }

  bool is_wanted(std::string_view path) const {
    return !query_.glob || query_.glob->matches(path.substr(glob_prefix_size_));
  }

  bool is_walked_apart(const std::string& directory) const {
    return std::ranges::any_of(scope_.roots, [&](const Root& root) { return root.path.native() == directory; }) ||
           boundary_.is_reserved(directory);
  }

  void count_file() {
    if (++file_count_ <= most_listed_files) return;
    throw Error(ErrorKind::refused, fmt::format("the search covers over {} files", most_listed_files),
                "Narrow it with a path or a glob.");
  }

  const Boundary& boundary_;
  const Scope& scope_;
  const FileQuery& query_;
  Omissions& omissions_;
  std::stop_token stop_;
  const OnUnusedRules omit_ = [this](const fs::path& path, const std::string& cause) {
    omissions_.add(fmt::format("{} ({})", scope_.label(path), cause));
  };
  TrackedFiles tracked_;
  std::size_t group_prefix_size_ = 0;
  std::size_t glob_prefix_size_ = 0;
  std::size_t file_count_ = 0;
};

FileGroup single_file(const Boundary& boundary, const Location& file, const std::optional<Glob>& glob) {
  file.open_file();  // Refuses, with the reason, what cannot be read.
  const Location parent = boundary.locate(file.path().parent_path().native(), Intent::read);
  FileGroup group{parent.open_directory(), label_prefix_of(boundary.scope(), parent.path())};
  const std::string& label = file.label();
  if (!glob || glob->matches(label.substr(label.starts_with('/') ? 1 : label.find(':') + 1)))
    group.files.push_back({.path = file.name(), .encoding = declared_encoding(boundary, file.path())});
  return group;
}

}  // namespace

FileSet walk_files(const Boundary& boundary, const FileQuery& query, Omissions& omissions,
                   const std::stop_token& stop) {
  FileSet files;
  const auto& within = query.within;
  if (within && within->existing().type != FileType::directory) {
    files.push_back(single_file(boundary, *within, query.glob));
    return files;
  }
  Walker walker(boundary, query, omissions, stop);
  if (within) files.push_back(walker.walk(*within));
  for (const Root* root : boundary.scope().file_owners()) {
    if (within && (root->path == within->path() || !is_within(root->path, within->path()))) continue;
    try {
      files.push_back(walker.walk(boundary.locate(root->path.native(), Intent::read)));
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::failed) throw;
      omissions.add(fmt::format("the root {} ({})", root->name, error.what()));
    }
  }
  return files;
}

}  // namespace banyan
