#include "session/hidden_search.h"

#include <fmt/format.h>

#include <algorithm>

#include "index/file_table.h"

namespace banyan {
namespace {

/// The lines of a `.gitignore` in this root.
std::string patterns_for(const Root& root, const std::vector<std::string>& patterns) {
  std::string lines;
  for (std::string_view pattern : patterns) {
    const bool negated = pattern.starts_with('!');
    if (negated) pattern.remove_prefix(1);
    // That of another root stays as it is, and so matches nothing.
    if (pattern.starts_with(root.name + ':')) pattern.remove_prefix(root.name.size() + 1);
    lines += fmt::format("{}{}\n", negated ? "!" : "", pattern);
  }
  return lines;
}

class HidePatterns {
 public:
  HidePatterns(Scope scope, const std::vector<std::string>& patterns) : scope_(std::move(scope)) {
    for (const Root& root : scope_.roots) {
      const std::string lines = patterns_for(root, patterns);
      rules_.push_back(IgnoreRules().with(root.path.native(), lines));
      key_ += fmt::format("{}\n{}", root.path.string(), lines);
    }
  }

  const std::string& key() const { return key_; }

  /// A folder that holds a root must stay, so its other entries are hidden one by one.
  bool matches(const fs::path& path, bool is_directory) const {
    const Root* owner = scope_.owner(path);
    if (owner == nullptr || holds_root(path.native())) return false;
    for (fs::path part = path; part != owner->path; part = part.parent_path()) {
      if (takes(part.native(), is_directory || part != path)) return true;
    }
    return false;
  }

  bool is_outermost(const std::string& path, bool is_directory) const {
    const std::string_view parent = std::string_view(path).substr(0, path.rfind('/'));
    return (takes(path, is_directory) || holds_root(parent)) && matches(path, is_directory) && !matches(parent, true);
  }

 private:
  static bool is_beneath(std::string_view path, std::string_view folder) {
    return path.size() > folder.size() && path.starts_with(folder) && (folder == "/" || path[folder.size()] == '/');
  }

  bool takes(std::string_view path, bool is_directory) const {
    for (std::size_t i = 0; i < rules_.size(); ++i) {
      if (is_beneath(path, scope_.roots[i].path.native()) && rules_[i].ignores(path, is_directory)) return true;
    }
    return false;
  }

  bool holds_root(std::string_view folder) const {
    return std::ranges::any_of(scope_.roots, [&](const Root& root) {
      return root.path.native() == folder || is_beneath(root.path.native(), folder);
    });
  }

  Scope scope_;
  std::vector<IgnoreRules> rules_;  // for each root
  std::string key_;
};

bool is_banyans_own(const Boundary& boundary, const fs::path& folder) { return boundary.is_reserved(folder); }

}  // namespace

std::shared_ptr<const HiddenFiles> find_hidden_files(const SessionScope& session) {
  const std::vector<std::string> typed = session.settings().list("sandbox.hide");
  if (typed.empty()) return nullptr;
  const Scope& scope = session.scope();
  const Boundary boundary = session.boundary();
  const auto patterns = std::make_shared<const HidePatterns>(scope, typed);
  const PathQuestion question{
      patterns->key(),
      [&](const std::string& path, const Node& node) { return patterns->is_outermost(path, node.is_directory()); },
      is_banyans_own,
      [&](const fs::path& folder) { return !boundary.is_reserved(folder) && !patterns->matches(folder, true); }};
  std::set<fs::path> found;
  for (const Root* root : scope.file_owners()) {
    FoundPaths paths = session.host().tables.finder().find(boundary, *root, question);
    if (!paths.too_large.empty()) {
      throw Error(
          ErrorKind::refused,
          fmt::format("{} holds too many files to find the hidden ones among them", scope.label(paths.too_large[0])),
          "Hide that folder as a whole with `banyan grant hide`, or move it out of the root.");
    }
    found.insert(paths.paths.begin(), paths.paths.end());
    // A process could make one readable again.
    for (const fs::path& folder : paths.unreadable) {
      if (scope.owner(folder)->path != folder) found.insert(folder);
    }
  }
  for (const fs::path& path : std::set(found)) {
    std::error_code dangling;
    const fs::path target = entry_type(path) == fs::file_type::symlink ? fs::canonical(path, dangling) : fs::path();
    const auto lies_in_target = [&](const Root& root) { return is_within(root.path, target); };
    if (!target.empty() && scope.owner(target) != nullptr && std::ranges::none_of(scope.roots, lies_in_target)) {
      found.insert(target);
    }
  }
  const auto hidden = std::make_shared<HiddenFiles>();
  hidden->matches = std::bind_front(&HidePatterns::matches, patterns);
  for (const fs::path& path : found) {
    if (hidden->paths.empty() || !is_within(path, hidden->paths.back())) hidden->paths.push_back(path);
  }
  return hidden;
}

}  // namespace banyan
