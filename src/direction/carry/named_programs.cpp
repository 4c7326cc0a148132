#include "direction/carry/named_programs.h"

#include <algorithm>
#include <set>

#include "direction/carry/names.h"
#include "direction/carry/relocation.h"
#include "git/config.h"
#include "index/ignore_settings.h"
#include "os/handles.h"

namespace banyan {
namespace {

constexpr std::size_t searched_hook_size = 16 << 10;
constexpr std::string_view program_keys =
    "filter.clean filter.smudge filter.process diff.textconv diff.command merge.driver hook.command";

class NamedPrograms {
 public:
  explicit NamedPrograms(const Direction& direction) : direction_(direction) {}

  void add_repository(const Worktree& tree, const Caller& caller) {
    const IgnoreSettings settings = IgnoreSettings::read(caller, Repository{tree.path, tree.git_dir, tree.common_dir});
    for (const GitConfigEntry& entry : settings.entries) {
      if (is_among(entry.key, program_keys)) add_named_in(entry.value);
    }
    const fs::path& configured = settings.hooks_path;
    const fs::path hooks = configured.empty() ? tree.common_dir / "hooks" : normal_path(tree.mainline / configured);
    std::error_code absent;
    const fs::path real = fs::canonical(hooks, absent);
    if (absent) return;
    const bool uses_copy =
        !configured.empty() && configured.is_relative() && real == hooks && !is_within(real, tree.common_dir);
    // Husky's hooks lie in `_`, and run the scripts beside that.
    if (!uses_copy) add_hooks_folder(real.filename() == "_" ? real.parent_path() : real);
    add_hooks_in(real, uses_copy);
  }

  std::vector<fs::path> all() const { return {found_.begin(), found_.end()}; }

 private:
  /// The mainline that holds this path among its files; empty if none does.
  fs::path mainline_around(const fs::path& path) const {
    fs::path around;
    for (const Worktree& tree : direction_.worktrees) {
      if (is_within(path, tree.common_dir) || path == tree.mainline) return {};
      if (is_within(path, tree.mainline)) around = tree.mainline;
    }
    return around;
  }

  void add_hooks_folder(const fs::path& folder) {
    if (!mainline_around(folder).empty()) found_.insert(folder);
  }

  void add_hooks_in(const fs::path& folder, bool uses_copy) {
    const Fd hooks = try_open_beneath(try_open_canonical(folder), ".", OpenAs::directory);
    if (!hooks) return;
    for (const auto& [name, type] : list_entries(hooks)) {
      if (name.ends_with(".sample")) continue;
      fs::path hook = folder / name;
      if (const auto target = type == FileType::link ? try_read_link(hooks, name) : std::nullopt) {
        hook = link_destination(hook, *target);
        if (!uses_copy) add_program(hook);
      }
      const Fd file = try_open_beneath(try_open_canonical(hook.parent_path()), hook.filename(), OpenAs::input);
      if (!file || status_of(file).type != FileType::file) continue;
      std::string text(searched_hook_size, '\0');
      text.resize(read_at(file, 0, text));
      add_named_in(text);
    }
  }

  void add_named_in(std::string_view text) {
    for (const Worktree& tree : direction_.worktrees) {
      const std::string prefix = tree.mainline.string() + '/';
      for (auto at = text.find(prefix); at != std::string_view::npos; at = text.find(prefix, at + 1)) {
        const bool quoted = at > 0 && (text[at - 1] == '"' || text[at - 1] == '\'');
        // The quotes may hold a path with spaces, or a whole command.
        for (const char* ends : {" \t\r\n\"'`;:|&<>()", quoted ? "\r\n\"'" : ""}) {
          add_program(normal_path(text.substr(at, text.find_first_of(ends, at + prefix.size()) - at)));
          if (!quoted) break;
        }
      }
    }
  }

  /// No link is followed, since a session on the mainline can make one.
  void add_program(const fs::path& program) {
    fs::path path = mainline_around(program);
    if (path.empty()) return;
    for (const fs::path& name : program.lexically_relative(path)) {
      path /= name;
      const fs::file_type type = entry_type(path);
      const bool is_environment =
          type == fs::file_type::directory &&
          (name == "node_modules" || entry_exists(path / "pyvenv.cfg") || entry_exists(path / "conda-meta"));
      if (is_environment || (type == fs::file_type::regular && path == program)) found_.insert(path);
      if (is_environment || type != fs::file_type::directory) return;
    }
  }

  const Direction& direction_;
  std::set<fs::path> found_;
};

}  // namespace

std::vector<fs::path> programs_in_mainlines(const Direction& direction, const Caller& caller) {
  NamedPrograms programs(direction);
  for (const Worktree& tree : direction.worktrees) programs.add_repository(tree, caller);
  return programs.all();
}

}  // namespace banyan
