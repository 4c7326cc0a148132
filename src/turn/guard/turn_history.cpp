#include "turn/guard/turn_history.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "checkpoint/git_difference.h"
#include "git/repository.h"

namespace banyan {
namespace {

std::set<std::string_view> bare_lines(std::string_view text) {
  std::set<std::string_view> lines;
  for (std::string_view line : split(text, '\n')) {
    line = trim(line);
    if (line.ends_with(',')) line.remove_suffix(1);
    if (!line.empty()) lines.insert(line);
  }
  return lines;
}

bool is_conflict_marker(std::string_view line) {
  return line == "=======" || line.starts_with("<<<<<<< ") || line.starts_with(">>>>>>> ") ||
         line.starts_with("||||||| ");
}

void add_tips(std::set<std::string>& ids, const Refs& refs) {
  for (const auto& [name, value] : refs) {
    if (is_object_id(value)) ids.insert(value);
  }
}

}  // namespace

std::map<fs::path, KnownTips> tips_known_in(const ObjectStore& objects, const Checkpoint& before,
                                            const Checkpoint& after) {
  TreeReader trees(objects);
  const StoredGit earlier(trees, before);
  const StoredGit later(trees, after);
  std::map<fs::path, KnownTips> tips;
  for (const ComparedRepository& repository : repositories_of({&after, &before})) {
    if (repository.place == repository.git_dir) continue;
    const GitState was(earlier, repository);
    const GitState is(later, repository);
    if (!is.exists) continue;
    KnownTips& known = tips[repository.place];
    add_tips(known.ids, was.refs);
    add_tips(known.ids, was.mirrored);
    for (const StashEntry& entry : was.stash) known.ids.insert(entry.id);
    for (const auto& [name, value] : is.refs) {
      const bool is_fetched = came_by_fetch(name, repository, was, is);
      const bool is_elsewhere =
          is.elsewhere.contains(name) || (name != repository.branch && value == value_of(is.mirrored, name));
      if ((is_fetched || is_elsewhere) && is_object_id(value)) known.ids.insert(value);
    }
    const std::string fetched = later.text(repository.git_dir / "FETCH_HEAD");
    for (const std::string_view line : split(fetched, '\n')) {
      const std::string_view id = line.substr(0, line.find('\t'));
      if (is_object_id(id) && !line.ends_with(" .") && !line.ends_with("\t.")) known.ids.emplace(id);
    }
    known.has_moved = is.stash != was.stash || std::ranges::any_of(is.refs, [&](const auto& ref) {
                        return is_object_id(ref.second) && !known.ids.contains(ref.second) && !is_remote_ref(ref.first);
                      });
  }
  return tips;
}

TurnHistory::TurnHistory(const Git& git, const KnownTips* known, Timestamp started)
    // A partial clone would otherwise ask its remote for what it lacks.
    : git_(git.with({{"GIT_ALLOW_PROTOCOL", "none"}, {"GIT_NO_REPLACE_OBJECTS", "1"}})) {
  std::vector<std::string> tips{"HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "refs/stash"};
  std::vector<std::string> log{"log",
                               "--format=%H %P",
                               "--raw",
                               "--no-abbrev",
                               "--no-renames",
                               "--root",
                               "--no-relative",
                               "--no-color",
                               "--no-show-signature",
                               "-z",
                               "--diff-merges=first-parent",
                               "--ignore-missing",
                               "--branches",
                               "--tags",
                               "--stdin"};
  std::string revisions = join(tips, "\n") + '\n';
  if (known != nullptr) {
    others_ = known->ids;
    if (known->with_remotes) log.insert(log.end(), {"--not", "--remotes"});
    for (const std::string& id : others_) revisions += '^' + id + '\n';
  } else {
    log.push_back(fmt::format("--max-age={}", started / 1000));
  }
  const std::string output = git_.run(log, {.input = std::move(revisions)});
  const auto fields = split(output, '\0');
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto words = split(trim(fields[i]), ' ');
    if (words.empty()) continue;
    if (!words[0].starts_with(':')) {
      own_.emplace(words[0]);
      for (std::size_t parent = 1; parent < words.size(); ++parent) others_.emplace(words[parent]);
    } else if (++i < fields.size() && words.size() > 3 && words[1] != "160000" && is_object_id(words[3])) {
      committed_[std::string(fields[i])].emplace(words[3]);
    }
  }
  others_.insert(tips.begin(), tips.end());
}

std::vector<std::string> TurnHistory::resolve(const std::vector<std::string>& names) const {
  const std::string output = git_.run({"cat-file", "--batch-check=%(objectname)"}, {.input = join(names, "\n") + '\n'});
  std::vector<std::string> ids;
  for (const std::string_view line : split(output, '\n')) ids.emplace_back(is_object_id(line) ? line : "");
  ids.resize(names.size());
  return ids;
}

std::vector<std::string> TurnHistory::contents(const std::string& path, const std::set<std::string>& ids) const {
  std::vector<std::string> texts;
  if (ids.empty()) return texts;
  const std::string output = git_.run({"cat-file", "--batch"}, {.input = fmt::format("{}\n", fmt::join(ids, "\n"))});
  for (std::string_view rest = output; !rest.empty();) {
    const std::string_view header = rest.substr(0, rest.find('\n'));
    const auto words = split(header, ' ');
    rest.remove_prefix(std::min(header.size() + 1, rest.size()));
    if (words.size() != 3) continue;
    const std::string_view text = rest.substr(0, static_cast<std::size_t>(leading_number(words[2])));
    rest.remove_prefix(std::min(text.size() + 1, rest.size()));
    if (words[1] != "blob") continue;
    // Such as one that git-crypt has encrypted.
    texts.emplace_back(looks_binary(text)
                           ? git_.try_run({"cat-file", "--filters", "--path=" + path, std::string(words[0])}).out
                           : std::string(text));
  }
  return texts;
}

std::vector<std::string> TurnHistory::others_versions(const std::string& path) const {
  if (path.find('\n') != std::string::npos) return {};
  std::vector<std::string> names;
  for (const std::string& commit : others_) {
    // A stash keeps untracked files in its third parent.
    names.insert(names.end(), {commit, fmt::format("{}:{}", commit, path), fmt::format("{}^3:{}", commit, path)});
  }
  const std::vector<std::string> ids = resolve(names);
  std::set<std::string> blobs;
  for (std::size_t i = 0; i < ids.size(); i += 3) {
    if (!own_.contains(ids[i])) blobs.insert({ids[i + 1], ids[i + 2]});
  }
  blobs.erase("");
  return contents(path, blobs);
}

bool follows_from(std::string_view text, const std::vector<std::string>& versions) {
  const std::string id = id_of_lines(text);
  std::map<std::string, std::set<std::string_view>> distinct;
  for (const std::string& version : versions) distinct[id_of_lines(version)] = bare_lines(version);
  if (distinct.contains(id)) return true;
  std::map<std::string_view, std::size_t> holders;
  for (const auto& [version, lines] : distinct) {
    for (const std::string_view line : lines) ++holders[line];
  }
  const auto lines = bare_lines(text);
  const auto is_known = [&](std::string_view line) { return holders.contains(line) || is_conflict_marker(line); };
  const auto is_dropped = [&](const auto& line) {
    return line.second == distinct.size() && !lines.contains(line.first);
  };
  const bool resolves_conflict = holders.contains("=======");
  return std::ranges::all_of(lines, is_known) &&
         (resolves_conflict || (distinct.size() > 1 && std::ranges::none_of(holders, is_dropped)));
}

std::string id_of_lines(std::string_view text) {
  std::string plain;
  for (std::string_view line : split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    plain.append(line) += '\n';
  }
  return ObjectId::of(plain).hex();
}

bool is_staged(const Git& git, const fs::path& file, std::string_view content) {
  const ProcessResult staged = git.try_run({"cat-file", "--filters", ":0:" + file.native()});
  return staged.status == 0 && id_of_lines(staged.out) == id_of_lines(content);
}

}  // namespace banyan
