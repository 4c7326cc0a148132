#include "symbols/ctags.h"

#include <fmt/format.h>
#include <fnmatch.h>
#include <xxhash.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "symbols/roles.h"

namespace banyan {
namespace {

constexpr const char* ctags_remedy =
    "Install Universal Ctags, as with `sudo apt install universal-ctags`. Until then, use grep.";

const std::set<std::string_view> prose_and_data_languages{
    "Ant",    "Asciidoc", "BibTeX",  "DBusIntrospect",   "Diff",      "DTD", "Glade",    "HTML", "Iniconf",
    "JSON",   "Man",      "Maven2",  "JavaProperties",   "Markdown",  "Org", "PlistXML", "Pod",  "Passwd",
    "Quarto", "RelaxNG",  "SVG",     "SystemdUnit",      "RMarkdown", "Tex", "Txt2tags", "XML",  "XSLT",
    "Yaml",   "Ctags",    "YumRepo", "ReStructuredText", "TOML"};

fs::path find_ctags(const SandboxPolicy& policy) {
  // Plain `ctags` may be another program of that name.
  for (const char* name : {"ctags-universal", "universal-ctags", "ctags"}) {
    if (auto program = find_trusted_program(name, policy.caller.env, policy)) return *program;
  }
  throw Error(ErrorKind::not_found, "symbols need Universal Ctags, which is not on PATH", ctags_remedy);
}

}  // namespace

struct Ctags::Abilities {
  std::string version;
  std::uint64_t identity = 0;
  std::unordered_set<std::string> extensions;  // as ".c"
  std::vector<std::string> patterns;           // the other names, as "[Mm]akefile"
};

Ctags::Ctags(const SandboxPolicy& policy, Known& known)
    : runner_(confined_runner(policy)), program_(find_ctags(policy)) {
  // Only success is remembered, so that a fix takes effect at once.
  const std::pair build{program_, fs::last_write_time(program_)};
  std::unique_lock lock(known.mutex);
  abilities_ = known.builds[build];
  if (abilities_) return;
  lock.unlock();
  abilities_ = examine();
  lock.lock();
  known.builds[build] = abilities_;
}

const std::string& Ctags::version() const { return abilities_->version; }
std::uint64_t Ctags::identity() const { return abilities_->identity; }

ProcessResult Ctags::run(const std::vector<std::string>& arguments, const RunOptions& options) const {
  Command command{{program_, "--quiet", "--options=NONE", "--map-TypeScript=+.tsx", "--map-TypeScript=+.mts",
                   "--map-TypeScript=+.cts", "--map-JavaScript=+.cjs", "--map-Python=+.pyi"}};
  // The sandbox shows a program outside the system's directories, and its libraries, only if it is on PATH.
  command.env["PATH"] = program_.parent_path().string() + ":/usr/bin:/bin";
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  return runner_(std::move(command), options);
}

std::shared_ptr<const Ctags::Abilities> Ctags::examine() const {
  const ProcessResult about = run({"--version"}, {});
  if (!about.out.starts_with("Universal Ctags") || about.out.find("+interactive") == std::string::npos) {
    throw Error(ErrorKind::failed,
                fmt::format("{} is not Universal Ctags with JSON support; it says: {}", program_.string(),
                            utf8_prefix(trim(about.out + about.err), 200)),
                ctags_remedy);
  }
  Abilities abilities{about.out.substr(0, about.out.find_first_of(",\n")),
                      XXH3_64bits(about.out.data(), about.out.size())};
  const ProcessResult maps = run({"--list-maps"}, {});
  if (maps.status != 0) throw Error(ErrorKind::failed, "ctags cannot list its languages: " + maps.err, ctags_remedy);
  for (const std::string_view line : split(maps.out, '\n')) {
    const std::size_t space = std::min(line.find(' '), line.size());
    if (prose_and_data_languages.contains(line.substr(0, space))) continue;
    for (const std::string_view pattern : split(trim(line.substr(space)), ' ')) {
      if (pattern.starts_with("*.") && pattern.find_first_of(".*?[", 2) == std::string_view::npos) {
        abilities.extensions.emplace(pattern.substr(1));
      } else if (!pattern.empty()) {
        abilities.patterns.emplace_back(pattern);
      }
    }
  }
  return std::make_shared<const Abilities>(std::move(abilities));
}

bool Ctags::knows(const std::string& file_name) const {
  const std::size_t dot = file_name.rfind('.');
  if (dot != std::string::npos && abilities_->extensions.contains(file_name.substr(dot))) return true;
  return std::ranges::any_of(abilities_->patterns, [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), file_name.c_str(), 0) == 0;
  });
}

std::vector<std::optional<std::vector<Symbol>>> Ctags::parse(std::span<const SourceText> sources,
                                                             const std::stop_token& stop) const {
  std::vector<std::optional<std::vector<Symbol>>> results;
  while (results.size() < sources.size()) {
    RunOptions options{.stop = stop};
    for (const SourceText& source : sources.subspan(results.size())) {
      options.input += public_json(
          json::object{{"command", "generate-tags"}, {"filename", source.name}, {"size", source.content.size()}});
      (options.input += '\n') += source.content;
    }
    options.timeout = std::chrono::seconds(10 + 5 * (options.input.size() >> 20));
    const ProcessResult result = run({"--guess-language-eagerly", "--kinds-C=+px", "--kinds-C++=+px", "--sort=no",
                                      "--_interactive", "-x", fmt::format("--_xformat={}", tag_format)},
                                     options);
    if (result.out.empty()) {
      throw Error(ErrorKind::failed, fmt::format("ctags does not start: {}", trim(result.err)), "Run `banyan doctor`.");
    }
    std::vector<Symbol> symbols;
    for (const std::string_view line : split(result.out, '\n')) {
      if (line.starts_with(R"({"_type": "completed")")) {
        results.emplace_back(std::exchange(symbols, {}));
      } else if (auto symbol = symbol_from_tag(line)) {
        symbols.push_back(std::move(*symbol));
      }
    }
    // It ended in the middle of this source. The rest get a new process.
    if (results.size() < sources.size()) results.emplace_back();
  }
  return results;
}

}  // namespace banyan
