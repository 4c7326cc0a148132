#include "git/harmless.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace banyan {
namespace {

struct HarmlessSection {
  std::string_view section;
  std::string_view names;  // between spaces; empty for all
};

constexpr std::array harmless_sections = std::to_array<HarmlessSection>({
    {"advice", ""},
    {"branch",
     "autosetupmerge autosetuprebase description gh-merge-base github-pr-owner-number merge pushremote rebase remote "
     "sort vscode-merge-base"},
    {"checkout", "defaultremote guess workers"},
    {"color", ""},
    {"commit", "cleanup gpgsign verbose"},
    {"core",
     "abbrev autocrlf bare commitgraph compression eol filemode ignorecase logallrefupdates longpaths multipackindex "
     "precomposeunicode preloadindex quotepath repositoryformatversion safecrlf sparsecheckout sparsecheckoutcone "
     "splitindex symlinks untrackedcache whitespace"},
    {"diff", "algorithm colormoved context mnemonicprefix noprefix renamelimit renames submodule"},
    {"extensions", "objectformat partialclone refstorage relativeworktrees worktreeconfig"},
    {"feature", "manyfiles"},
    {"fetch", "parallel prune prunetags recursesubmodules writecommitgraph"},
    {"gc", "auto autodetach"},
    {"index", "sparse version"},
    {"init", "defaultbranch"},
    {"lfs", "access fetchexclude fetchinclude locksverify repositoryformatversion"},
    {"log", "date decorate follow"},
    {"maintenance", "auto"},
    {"merge", "autostash conflictstyle ff log renamelimit"},
    {"pull", "ff rebase"},
    {"push", "autosetupremote default followtags"},
    {"rebase", "autosquash autostash updaterefs"},
    {"remote",
     "fetch gh-resolved mirror partialclonefilter promisor prune push pushdefault pushurl skipfetchall tagopt url"},
    {"rerere", "autoupdate enabled"},
    {"status", "branch short showuntrackedfiles submodulesummary"},
    {"submodule", "active branch fetchrecursesubmodules ignore recurse shallow update url"},
    {"tag", "gpgsign sort"},
    {"user", "email name"},
});

bool is_among(std::string_view word, std::string_view words) {
  const auto listed = split(words, ' ');
  return std::ranges::find(listed, word) != listed.end();
}

/// `NAME::ADDRESS` and an unknown scheme start `git-remote-NAME`, and ssh would take a leading dash for an option.
bool is_plain_address(std::string_view address) {
  const std::size_t colon = address.find(':');
  if (address.starts_with('-')) return false;
  if (colon == std::string_view::npos) return true;
  if (address.substr(colon).starts_with("://")) {
    return is_among(address.substr(0, colon), "file ftp ftps git git+ssh http https ssh ssh+git");
  }
  return !address.substr(colon).starts_with("::") || address.find('[') < colon;
}

/// Any other name is that of a program, `git-merge-NAME`, and with a slash in it of one in the work tree.
bool is_builtin_strategy(std::string_view name) { return is_among(name, "octopus ort ours recursive resolve subtree"); }

std::string without_new_commands(std::string_view todo, std::string_view earlier) {
  const auto known = split(earlier, '\n');
  std::string kept;
  while (!todo.empty()) {
    const std::string_view line = todo.substr(0, todo.find('\n'));
    const std::string_view whole = todo.substr(0, line.size() + 1);
    todo.remove_prefix(whole.size());
    const std::string_view command = trim(line);
    const bool runs = is_among(command.substr(0, command.find_first_of(" \t\r")), "exec x");
    if (!runs || std::ranges::find(known, line) != known.end()) kept += whole;
  }
  return kept;
}

}  // namespace

bool is_harmless(const GitConfigEntry& entry) {
  const std::string_view key = entry.key;
  const std::string_view name = key.substr(key.find('.') + 1);
  const auto* known = std::ranges::find(harmless_sections, key.substr(0, key.find('.')), &HarmlessSection::section);
  if (known == harmless_sections.end() || !(known->names.empty() || is_among(name, known->names))) return false;
  if (key == "submodule.update") return is_among(entry.value, "checkout merge none rebase");
  return !is_among(name, "partialclone pushdefault pushremote pushurl remote url") || is_plain_address(entry.value);
}

bool decides_authorship(std::string_view key) {
  return is_among(key, "commit.gpgsign tag.gpgsign user.email user.name");
}

std::string without_pending_programs(std::string_view file, std::string_view text, std::string_view earlier) {
  if (file == "rebase-merge/git-rebase-todo") return without_new_commands(text, earlier);
  const auto names_program = [](const GitConfigEntry& entry) {
    return entry.key == "options.strategy" && !is_builtin_strategy(entry.value);
  };
  // `--unsafe-paths` and `--build-fake-ancestor` write outside the work tree. Git accepts any start of their names.
  if (file == "rebase-apply/apply-opt" &&
      (text.find("--u") != std::string::npos || text.find("--b") != std::string::npos))
    return std::string(earlier);
  const bool has_own_strategy =
      (file == "rebase-merge/strategy" && !is_builtin_strategy(trim(text))) ||
      (file == "sequencer/opts" && std::ranges::any_of(parse_git_config(text), names_program));
  return std::string(has_own_strategy ? earlier : text);
}

}  // namespace banyan
