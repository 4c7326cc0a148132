#include "checks/check_command.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/json.h"
#include "base/shell.h"
#include "base/text.h"
#include "deps/package_files.h"

namespace banyan {
namespace {

class Manifests {
 public:
  Manifests(const Boundary& boundary, fs::path directory, Check check)
      : boundary_(boundary), directory_(std::move(directory)), testing_(check == Check::test) {}

  /// Each of these gives an empty command if it does not apply.
  CheckCommand configured() const {
    const std::string name = boundary_.scope().label(directory_ / ".banyan.toml");
    const std::string key = testing_ ? "commands.test" : "commands.diagnostics";
    const auto command = project_settings(boundary_, directory_).text(key);
    if (!command) return {};
    if (trim(*command).empty() || command->find('\0') != std::string::npos) {
      throw Error(ErrorKind::failed, fmt::format("{} in {} is no command", key, name), "Give one, or remove the key.");
    }
    return {std::string(trim(*command)), ".banyan.toml", directory_ / cmake_build_directory().value_or("build")};
  }

  CheckCommand cmake() const {
    if (!has("CMakeLists.txt")) return {};
    const auto existing = cmake_build_directory();
    const std::string name = existing.value_or("build");
    const std::string build = shell_word(name.starts_with('-') ? "./" + name : name);
    std::string command = existing ? "" : "cmake -S . -B build && ";
    command += fmt::format("cmake --build {} --parallel $(nproc)", build);
    if (testing_) command += fmt::format(" && ctest --test-dir {} --output-on-failure --no-tests=error", build);
    return {command, "CMakeLists.txt", directory_ / name};
  }

  CheckCommand cargo() const {
    if (!has("Cargo.toml")) return {};
    const std::string command = testing_ ? "cargo test --no-fail-fast" : "cargo check --all-targets";
    return {command + (has_line("Cargo.toml", R"(\[workspace\])") ? " --workspace" : ""), "Cargo.toml"};
  }

  CheckCommand go() const {
    if (!has("go.mod")) return {};
    return {testing_ ? "go test ./..." : "go build -o /dev/null ./... && go vet ./...", "go.mod"};
  }

  CheckCommand npm() const {
    if (!has("package.json")) return {};
    // Otherwise npm asks its registry for a newer version of itself.
    const std::string npm_program = "npm --no-update-notifier";
    const json::value manifest = PackageFiles(boundary_).json_in(directory_ / "package.json");
    const auto script = [&](const char* name) { return string_at(member(manifest, "scripts"), name); };
    if (testing_) {
      // `npm init` writes a script that only says so.
      if (script("test").empty() || script("test").find("no test specified") != std::string::npos) return {};
      return {npm_program + " test --", "package.json"};
    }
    std::vector<std::string> steps;
    for (const char* name : {"typecheck", "type-check", "check"}) {
      if (steps.empty() && !script(name).empty()) steps.push_back(npm_program + " run " + name);
    }
    if (steps.empty() && has("tsconfig.json")) steps.push_back(npm_program + " exec --offline --no -- tsc --noEmit");
    if (!script("lint").empty()) steps.push_back(npm_program + " run lint");
    if (steps.empty() && !script("build").empty()) steps.push_back(npm_program + " run build");
    return {join(steps, " && "), "package.json"};
  }

  CheckCommand python() const {
    const std::string source = first_of(
        {"pytest.ini", "pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "conftest.py", "requirements.txt"});
    return source.empty() ? CheckCommand() : CheckCommand{python_command(), source};
  }

  CheckCommand make() const {
    const std::string source = first_of({"GNUmakefile", "makefile", "Makefile"});
    if (source.empty()) return {};
    if (!testing_) return {"make --keep-going", source};
    for (const std::string target : {"test", "check"}) {
      if (has_line(source, R"((?:[\w-]+ +)*)" + target + R"((?: +[\w-]+)* *:(?:[^=]|$))"))
        return {"make " + target, source};
    }
    return {};
  }

  /// Python needs no manifest.
  CheckCommand loose_python_tests() const {
    for (const std::string folder : {"", "tests/", "test/"}) {
      for (const std::string& name : names_in(folder, FileType::file)) {
        if (name.starts_with("test_") && name.ends_with(".py")) return {python_command(), folder + name};
      }
    }
    return {};
  }

 private:
  Location at(const std::string& name) const { return boundary_.locate((directory_ / name).native(), Intent::read); }

  /// Nothing for a link that leads out of the scope.
  std::optional<FileStatus> status(const std::string& name) const {
    try {
      return at(name).status();
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  bool has(const std::string& name) const { return status(name).has_value(); }

  std::string first_of(std::initializer_list<const char*> names) const {
    const auto* found = std::ranges::find_if(names, [&](const char* name) { return has(name); });
    return found != names.end() ? *found : "";
  }

  std::vector<std::string> names_in(const std::string& folder, FileType type) const {
    std::vector<std::string> names;
    const auto found = status(folder);
    if (!found || found->type != FileType::directory) return names;
    for (const DirectoryEntry& entry : list_entries(at(folder).open_directory())) {
      if (entry.type == type) names.push_back(entry.name);
    }
    return names;
  }

  std::string text(const std::string& name) const { return PackageFiles(boundary_).text(directory_ / name); }

  bool has_line(const std::string& name, const std::string& start) const {
    return RE2::PartialMatch(text(name), RE2("(?m)^" + start));
  }

  /// The one that was configured last.
  std::optional<std::string> cmake_build_directory() const {
    std::vector<std::string> candidates{".", "build"};
    for (const std::string folder : {"", "build/", "out/", "out/build/"}) {
      for (const std::string& name : names_in(folder, FileType::directory)) candidates.push_back(folder + name);
    }
    std::optional<std::string> newest;
    std::int64_t newest_time = 0;
    for (const std::string& candidate : candidates) {
      const auto cache = status(candidate + "/CMakeCache.txt");
      // A configuration that failed leaves a cache and nothing to build with.
      if (!cache || !(has(candidate + "/build.ninja") || has(candidate + "/Makefile"))) continue;
      if (newest && cache->modified_ns <= newest_time) continue;
      newest = candidate;
      newest_time = cache->modified_ns;
    }
    return newest;
  }

  std::string python_command() const {
    const std::string environment = first_of({".venv/pyvenv.cfg", "venv/pyvenv.cfg"});
    const std::string bin = environment.empty() ? "" : fs::path(environment).parent_path().string() + "/bin/";
    if (testing_) {
      // The system's pytest may belong to another Python than the first on PATH.
      const bool standalone = bin.empty() && find_program("pytest", boundary_.caller().env);
      return (standalone ? "pytest" : bin + "python3 -m pytest") + " -q --tb=short";
    }
    std::vector<std::string> steps;
    if (has("ruff.toml") || has_line("pyproject.toml", R"(\[tool\.ruff)")) steps.push_back(bin + "ruff check .");
    if (has("mypy.ini") || has_line("pyproject.toml", R"(\[tool\.mypy)")) steps.push_back(bin + "mypy .");
    if (!steps.empty()) return join(steps, " && ");
    return fmt::format(
        R"(PYTHONPYCACHEPREFIX=~/.cache/python {}python3 -m compileall -qf -x '/(\.|venv/|node_modules/)' .)", bin);
  }

  const Boundary& boundary_;
  fs::path directory_;
  bool testing_;
};

}  // namespace

Settings project_settings(const Fd& file, const std::string& label) {
  return Settings::of_project(manifest_text(file, label), label);
}

Settings project_settings(const Boundary& boundary, const fs::path& directory) {
  const fs::path path = directory / ".banyan.toml";
  const Location file = boundary.locate(path.native(), Intent::read);
  return file.status() ? project_settings(file.open_file(), boundary.scope().label(path)) : Settings();
}

CheckCommand check_command(const Boundary& boundary, const fs::path& directory, Check check) {
  const Manifests manifests(boundary, directory, check);
  for (const auto source : {&Manifests::configured, &Manifests::cmake, &Manifests::cargo, &Manifests::go,
                            &Manifests::npm, &Manifests::python, &Manifests::make, &Manifests::loose_python_tests}) {
    if (CheckCommand found = (manifests.*source)(); !found.command.empty()) return found;
  }
  const char* key = check == Check::test ? "test" : "diagnostics";
  throw Error(
      ErrorKind::not_found,
      fmt::format("no {} command is known for {}, which has no CMake, Cargo, Go, npm, Python or Make manifest with one",
                  key, boundary.scope().label(directory)),
      fmt::format("Name a folder that has one, or put {} = \"COMMAND\" under [commands] in .banyan.toml.", key));
}

}  // namespace banyan
