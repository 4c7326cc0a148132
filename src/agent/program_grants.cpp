#include "agent/program_grants.h"

#include <fcntl.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace banyan {
namespace {

bool is_present(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

/// The absolute path after `#!`, if there is one.
fs::path interpreter_of(const fs::path& program) {
  std::array<char, 256> start{};
  const Fd file(open(program.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));  // a binary need not be readable
  const std::string_view text(start.data(), file ? read_some(file.get(), start) : 0);
  if (!text.starts_with("#!")) return {};
  const std::string_view line = trim(text.substr(2));
  return line.substr(0, line.find_first_of(" \t\r\n"));
}

bool is_script(const fs::path& path) {
  constexpr auto extensions =
      std::to_array<std::string_view>({".js", ".mjs", ".cjs", ".ts", ".py", ".rb", ".sh", ".jar"});
  return std::ranges::count(extensions, path.extension().native()) > 0;
}

class ProgramGrants {
 public:
  ProgramGrants(const SandboxPolicy& policy, std::vector<Grant>& grants)
      : policy_(policy), home_(fs::weakly_canonical(policy.caller.home())), grants_(grants) {}

  void add_with_interpreter(const fs::path& program) {
    if (add(program)) add(interpreter_of(program));
  }

  bool add(const fs::path& file) {
    std::error_code unreadable;
    if (!file.is_absolute() || !fs::is_regular_file(file, unreadable) || passes_through_root(file)) return false;
    const fs::path target = fs::canonical(file);
    const fs::path install = install_of(target);
    grant(install);
    if (target.parent_path().filename() == "bin") grant(target.parent_path().parent_path() / "lib");
    if (fs::is_symlink(install / "node_modules")) grant(fs::weakly_canonical(install / "node_modules"));
    // A virtual environment is found by the link to its interpreter, not by the target.
    if (const fs::path prefix = file.parent_path().parent_path(); is_present(prefix / "pyvenv.cfg")) grant(prefix);
    return true;
  }

 private:
  /// What lies in a root is there already, and an agent could have made it a link to anywhere.
  bool passes_through_root(const fs::path& file) const {
    fs::path prefix;
    return std::ranges::any_of(
        file, [&](const fs::path& part) { return policy_.scope.owner(fs::canonical(prefix /= part)) != nullptr; });
  }

  bool is_too_wide(const fs::path& directory) const {
    return is_within(home_ / ".local", directory) || is_within(policy_.directories.data, directory);
  }

  /// The outermost node_modules, else the nearest package, else the file alone.
  fs::path install_of(const fs::path& file) const {
    fs::path prefix;
    for (const auto& part : file) {
      prefix /= part;
      if (part == "node_modules") return prefix;
    }
    for (fs::path directory = file.parent_path(); !is_too_wide(directory); directory = directory.parent_path()) {
      const auto holds = [&](const char* name) { return is_present(directory / name); };
      if (holds("package.json") || holds("pyproject.toml") || holds("pyvenv.cfg")) return directory;
    }
    return file;
  }

  void grant(const fs::path& path) {
    const bool needed =
        is_present(path) && !is_within(path, "/usr") && policy_.scope.owner(path) == nullptr && !is_too_wide(path);
    if (needed && std::ranges::count(grants_, path, &Grant::path) == 0) grants_.push_back({Grant::Kind::read, path});
  }

  const SandboxPolicy& policy_;
  fs::path home_;
  std::vector<Grant>& grants_;
};

}  // namespace

void grant_program(const std::vector<std::string>& argv, const SandboxPolicy& policy, std::vector<Grant>& grants) {
  if (argv.empty()) return;
  ProgramGrants programs(policy, grants);
  if (const auto program = find_program(argv.front(), policy.caller.env)) programs.add_with_interpreter(*program);
  const auto operand =
      std::find_if(argv.begin() + 1, argv.end(), [](const auto& word) { return !word.starts_with('-'); });
  if (operand != argv.end() && is_script(*operand)) programs.add(*operand);
}

}  // namespace banyan
