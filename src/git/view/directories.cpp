// The part of an exchange that finds the git directories.
#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "git/config.h"
#include "git/index_file.h"
#include "git/view/exchange.h"

namespace banyan {
namespace {

constexpr std::ptrdiff_t deepest_git_directory = 48;
/// What other tools keep in a git directory is copied in up to this many files, and shown read-only beyond.
constexpr std::size_t most_foreign_files = 1000;
constexpr std::size_t most_git_files = 4'000'000;

class DirectorySearch {
 public:
  explicit DirectorySearch(Exchange& exchange)
      : exchange_(exchange), layout_(exchange.layout), inside_(exchange.inside), outside_(exchange.outside) {}

  void add(const std::string& prefix, const MirroredDirectory* repository) {
    if (std::ranges::count(prefix, '/') > deepest_git_directory) return;
    MirroredDirectory found{prefix, repository};
    const bool is_outside = outside_.has(prefix + "HEAD", FileType::file);
    const Side& original = is_outside ? outside_ : inside_;
    found.work_tree = work_tree_named(original, found);
    found.access = access_to(found);
    found.id_size = found.is_linked() ? repository->id_size : object_id_size(original.text(prefix + "config"));
    if (!prefix.empty() && !found.is_linked() && found.access == ViewAccess::none) return;
    if (!(is_outside ? provide_inside(found) : provide_outside(found))) return;

    MirroredDirectory& directory = exchange_.directories.emplace_back(std::move(found));
    exchange_.memory.files.set(prefix + " format", std::to_string(directory.id_size));
    list_files(directory);
    if (directory.access == ViewAccess::write && !directory.work_tree.empty()) {
      exchange_.report.work_trees.push_back(
          {directory.work_tree, prefix, directory.common_prefix(), directory.id_size});
    }
    if (!directory.is_linked()) {
      for (const std::string& inner : folders_in(prefix + "worktrees/")) add(inner, &directory);
    }
    if (directory.access != ViewAccess::none || (prefix.empty() && !layout_.direction))
      add_submodules(prefix + "modules/");
  }

 private:
  std::set<std::string> folders_in(const std::string& folder) const {
    std::set<std::string> prefixes;
    for (const Side* side : {&inside_, &outside_}) {
      for (const auto& [name, type] : side->list(folder)) {
        if (type == FileType::directory) prefixes.insert(folder + name + '/');
      }
    }
    return prefixes;
  }

  /// A submodule's name may hold slashes, so its git directory lies at any depth.
  void add_submodules(const std::string& folder) {
    if (std::ranges::count(folder, '/') > deepest_git_directory) return;
    for (const std::string& prefix : folders_in(folder)) {
      const auto has = [&](const char* name) {
        return inside_.status(prefix + name) || outside_.status(prefix + name);
      };
      has("HEAD") || has("config") ? add(prefix, nullptr) : add_submodules(prefix);
    }
  }

  fs::path work_tree_named(const Side& side, const MirroredDirectory& directory) const {
    const fs::path git_dir = layout_.real / directory.prefix;
    if (directory.is_linked()) {
      const std::string link(trim(side.text(directory.prefix + "gitdir")));
      return link.empty() ? fs::path() : normal_path(git_dir / link).parent_path();
    }
    for (const char* file : {"config.worktree", "config"}) {
      for (const auto& [key, value, subsection] : parse_git_config(side.text(directory.prefix + file))) {
        if (key == "core.worktree") return normal_path(git_dir / value);
      }
    }
    return directory.prefix.empty() && layout_.real.filename() == ".git" ? layout_.real.parent_path() : fs::path();
  }

  ViewAccess access_to(const MirroredDirectory& directory) const {
    const fs::path git_dir = normal_path(layout_.real / directory.prefix);
    if (layout_.direction) return is_within(git_dir, layout_.direction->git_dir) ? ViewAccess::write : ViewAccess::none;
    if (!directory.work_tree.empty()) return layout_.access_to(directory.work_tree);
    if (directory.prefix.empty()) return ViewAccess::write;
    if (directory.is_linked()) return ViewAccess::none;
    // A submodule that is not checked out.
    const auto outer = std::find_if(exchange_.directories.rbegin(), exchange_.directories.rend(),
                                    [&](const auto& other) { return directory.prefix.starts_with(other.prefix); });
    return outer->access;
  }

  bool is_known(const MirroredDirectory& directory) const {
    return !exchange_.memory.files.of(directory.prefix + " format").outside.empty();
  }

  void forget(const std::string& prefix) const {
    for (Agreement* agreement : {&exchange_.memory.files, &exchange_.memory.refs}) agreement->forget(prefix);
    exchange_.memory.refs.save();
    exchange_.memory.files.save();
    exchange_.memory.settled_refs.clear();
  }

  bool is_whole_inside(const MirroredDirectory& directory) const {
    const std::string& prefix = directory.prefix;
    if (!inside_.has(prefix + "HEAD", FileType::file)) return false;
    if (directory.is_linked()) return inside_.has(prefix + "commondir", FileType::file);
    return inside_.has(prefix + "objects", FileType::directory) && inside_.has(prefix + "refs", FileType::directory) &&
           (!prefix.empty() || inside_.has(view_mark, FileType::file));
  }

  static bool is_checked_out(const MirroredDirectory& directory) {
    return !directory.work_tree.empty() && entry_exists(directory.work_tree / ".git");
  }

  void create(Side& side, const Side& model, const MirroredDirectory& directory) const {
    const std::string& prefix = directory.prefix;
    // A worktree keeps its refs as its repository does on that side.
    const bool has_format = directory.is_linked() || side.has(prefix + "HEAD", FileType::file);
    const bool as_reftable =
        (has_format ? side : model).has(directory.common_prefix() + "reftable", FileType::directory);
    if (directory.is_linked()) {
      side.replace(prefix + "commondir", SideContent{"../..\n"});
    } else {
      for (const char* name : {"objects/info", "objects/pack", "info", "hooks"}) {
        if (side.is_private() && !side.status(prefix + name) && model.has(prefix + name, FileType::link)) continue;
        side.make_folder(prefix + name);
      }
      for (const char* name : {"refs/heads", "refs/tags"}) {
        if (!as_reftable) side.make_folder(prefix + name);
      }
    }
    create_ref_store(side, prefix, as_reftable);
  }

  /// For one that the repository has. False if it is left out.
  bool provide_inside(const MirroredDirectory& directory) {
    const std::string& prefix = directory.prefix;
    const bool known = is_known(directory);
    if (known && exchange_.memory.files.of(prefix + " format").outside != std::to_string(directory.id_size)) {
      for (const DirectoryEntry& entry : inside_.list(prefix)) inside_.remove_tree(prefix + entry.name);
    }
    if (is_whole_inside(directory)) return true;
    const bool is_ours = layout_.direction && normal_path(layout_.real / prefix) == layout_.direction->git_dir;
    if (known && !prefix.empty() && !is_ours && directory.access == ViewAccess::write && !is_checked_out(directory)) {
      // It was removed inside. A submodule's objects stay in the repository all the same.
      if (directory.is_linked() && outside_.list(prefix + "modules").empty()) {
        outside_.remove_tree(prefix);
        outside_.remove_empty_folders(prefix.substr(0, prefix.size() - 1), directory.common_prefix().size());
        forget(prefix);
      }
      return false;
    }
    if (known && prefix.empty()) {
      exchange_.tell(
          fmt::format("warning: {} was broken or deleted in the sandbox. Your repository is unharmed, and "
                      "the sandbox has it again.",
                      layout_.real.string()));
    }
    // What is missing was not deleted one by one, and so is not deleted outside.
    if (known) forget(prefix);
    create(inside_, outside_, directory);
    if (prefix.empty()) {
      inside_.remove_tree(view_mark);
      inside_.replace(view_mark, SideContent());
    }
    return true;
  }

  /// For one that only the view has. False if it stays there.
  bool provide_outside(MirroredDirectory& directory) {
    const std::string& prefix = directory.prefix;
    if (is_known(directory)) {
      inside_.remove_tree(prefix);
      forget(prefix);
      return false;
    }
    inside_.list(prefix);  // to hear of it when git has finished making it
    const bool belongs = directory.access == ViewAccess::write && !(layout_.direction && directory.is_linked()) &&
                         layout_.access_to(directory.work_tree) == ViewAccess::write;
    if (!belongs || !is_whole_inside(directory) || !is_checked_out(directory)) return false;
    // Its files must not land among those of the submodules whose names start with its own.
    const bool is_begun = outside_.status(prefix + "objects") || outside_.status(prefix + "commondir");
    if (!is_begun && !outside_.list(prefix).empty()) return false;
    directory.is_new = true;
    create(outside_, inside_, directory);
    return true;
  }

  bool is_listed(const MirroredDirectory& directory, const DirectoryEntry& entry) const {
    const std::string& name = entry.name;
    if (name == "objects" || name == "lfs" || name == "worktrees" || name == "modules") return false;
    if (name == "HEAD" || name == "reftable" || name.ends_with(".lock")) return true;
    // A bare repository may hold its work trees.
    if (entry.type == FileType::directory && outside_.type_of(directory.prefix + name + "/.git")) return false;
    if (holds_refs(name)) return !directory.is_linked() || directory.access != ViewAccess::none;
    return flow_of_file(exchange_, directory, name) != Flow::none;
  }

  void list_files(MirroredDirectory& directory) {
    for (const auto& [side, found] : {std::pair{&inside_, &directory.inside}, {&outside_, &directory.outside}}) {
      for (const DirectoryEntry& entry : side->list(directory.prefix)) {
        if (!is_listed(directory, entry)) continue;
        const bool is_gits = holds_refs(entry.name) || entry.name == "hooks" || entry.name == "rr-cache" ||
                             flow_of_file(exchange_, directory, entry.name) != Flow::inward;
        if (side->collect(directory.prefix, entry, is_gits ? most_git_files : most_foreign_files, *found)) continue;
        if (holds_refs(entry.name))
          throw Error(ErrorKind::failed, "cannot read " + (side->path() / directory.prefix / entry.name).string());
        directory.unlisted.insert(entry.name);
        if (side == &outside_ && directory.prefix.empty()) exchange_.report.too_large.push_back(entry.name);
      }
    }
  }

  Exchange& exchange_;
  const ViewLayout& layout_;
  Side& inside_;
  Side& outside_;
};

}  // namespace

void find_directories(Exchange& exchange) { DirectorySearch(exchange).add("", nullptr); }

}  // namespace banyan
