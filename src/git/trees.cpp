#include "git/trees.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/ids.h"
#include "base/text.h"
#include "git/hooks.h"
#include "git/repository.h"
#include "os/handles.h"

namespace banyan {
namespace {

GitEntry listed_entry(std::string_view mode, std::string_view id) {
  return mode == "000000" ? GitEntry{} : GitEntry{std::string(mode), std::string(id)};
}

/// Also deletes those that an earlier daemon was killed over.
fs::path new_scratch_index(const fs::path& git_dir) {
  constexpr std::string_view prefix = "banyan-scratch-";
  static const std::string own = fmt::format("{}{}-", prefix, new_id('d'));
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(git_dir, ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(prefix) && !name.starts_with(own)) fs::remove_all(entry.path(), ignored);
  }
  return git_dir / (own + new_id('i'));
}

/// Asks once, if all of `objects` are ids.
std::string fact(const Git& git, std::string question, const std::vector<std::string>& objects,
                 const std::function<std::string()>& ask) {
  if (!std::ranges::all_of(objects, is_object_id)) return ask();
  question += join(objects, " ");
  if (auto known = git.recall(question)) return std::move(*known);
  std::string answer = ask();
  git.learn(question, answer);
  return answer;
}

constexpr const char* tree_question = "the tree of ";
constexpr const char* parent_question = "the only parent of ";

}  // namespace

std::string git_line(const Git& git, const std::vector<std::string>& arguments, const std::string& input) {
  return std::string(trim(git.run(arguments, {.input = input})));
}

std::string nul_separated(const std::vector<std::string>& paths) {
  std::string text;
  for (const std::string& path : paths) text.append(path).push_back('\0');
  return text;
}

std::string some_paths(const std::vector<std::string>& paths) {
  constexpr std::size_t shown = 20;
  return join_some(paths, shown);
}

std::vector<TreeChange> tree_changes(const Git& git, const std::string& from, const std::string& to) {
  const std::vector ends{git.recall(tree_question + from).value_or(from), git.recall(tree_question + to).value_or(to)};
  if (ends[0] == ends[1]) return {};
  const std::string raw = fact(git, "the changes between ", ends, [&] {
    return git.run({"diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to, "--"});
  });
  const auto records = split(raw, '\0');
  std::vector<TreeChange> changes;
  for (std::size_t at = 0; at + 1 < records.size(); at += 2) {
    const auto fields = split(records[at].substr(1), ' ');
    changes.push_back({std::string(records[at + 1]), listed_entry(fields.at(0), fields.at(2)),
                       listed_entry(fields.at(1), fields.at(3))});
  }
  return changes;
}

std::vector<std::string> paths_of(const std::vector<TreeChange>& changes) {
  std::vector<std::string> paths;
  paths.reserve(changes.size());
  for (const TreeChange& change : changes) paths.push_back(change.path);
  return paths;
}

GitEntry tree_entry(const Git& git, const std::string& tree, const std::string& path) {
  const std::string line = git.run({"ls-tree", "-z", tree, "--", path});
  const auto fields = split(std::string_view(line).substr(0, line.find('\t')), ' ');
  return fields.size() == 3 ? listed_entry(fields[0], fields[2]) : GitEntry{};
}

std::string tree_of(const Git& git, const std::string& commit) {
  return fact(git, tree_question, {commit},
              [&] { return git_line(git, {"rev-parse", "--verify", commit + "^{tree}"}); });
}

std::optional<std::string> content_of(const Git& git, const GitEntry& entry) {
  return entry.is_file() ? std::optional(git.run({"cat-file", "blob", entry.id})) : std::nullopt;
}

bool is_ancestor(const Git& git, const std::string& ancestor, const std::string& descendant) {
  if (ancestor == descendant) return true;
  if (const auto parent = git.recall(parent_question + descendant)) return is_ancestor(git, ancestor, *parent);
  return fact(git, "the ancestry of ", {ancestor, descendant}, [&] {
           const ProcessResult result = git.try_run({"merge-base", "--is-ancestor", ancestor, descendant});
           if (result.status != 1) git.require_success(result, {});
           return std::to_string(result.status);
         }) == "0";
}

Environment banyan_identity() {
  return {{"GIT_AUTHOR_NAME", "Banyan"},
          {"GIT_AUTHOR_EMAIL", "banyan@localhost"},
          {"GIT_COMMITTER_NAME", "Banyan"},
          {"GIT_COMMITTER_EMAIL", "banyan@localhost"}};
}

std::string make_commit(const Git& git, const std::string& tree, const std::vector<std::string>& parents,
                        std::string_view message) {
  std::vector<std::string> arguments{"commit-tree", "--no-gpg-sign", tree};
  for (const std::string& parent : parents) arguments.insert(arguments.end(), {"-p", parent});
  std::string commit = git_line(git, arguments, std::string(trim(message)) + '\n');
  if (is_object_id(tree)) git.learn(tree_question + commit, tree);
  if (parents.size() == 1 && is_object_id(parents[0])) git.learn(parent_question + commit, parents[0]);
  return commit;
}

std::string temporary_commit(const Git& git, const std::string& tree, const std::vector<std::string>& parents) {
  // With a fixed date, asking again adds no object.
  Environment identity = banyan_identity();
  identity["GIT_AUTHOR_DATE"] = identity["GIT_COMMITTER_DATE"] = "4000000000 +0000";
  return make_commit(git.with(identity), tree, parents, "Uncommitted work");
}

void set_index_entries(const Git& git, const std::map<std::string, GitEntry>& entries) {
  std::vector<std::string> removed;
  std::string added;
  for (const auto& [path, entry] : entries) {
    if (entry.exists()) {
      added += fmt::format("{} {}\t{}{}", entry.mode, entry.id, path, '\0');
    } else {
      removed.push_back(path);
    }
  }
  if (!removed.empty()) git.run({"update-index", "--force-remove", "-z", "--stdin"}, {.input = nul_separated(removed)});
  if (!added.empty()) git.run({"update-index", "--replace", "-z", "--index-info"}, {.input = added});
}

void copy_index(const Fd& index, const Fd& copy) {
  if (!copy || !try_copy_content(index, copy)) throw system_error("copy git's index");
  copy_attributes(index, copy);
  set_modified(copy, status_of(index).modified_ns);
}

// To make it a sparse index, git would fetch what a partial clone lacks.
ScratchIndex::ScratchIndex(const Git& git, const fs::path& git_dir, const std::string& tree)
    : file_(new_scratch_index(git_dir)),
      git_(without_hooks(git).with({{"GIT_INDEX_FILE", file_}}).with_setting("index.sparse=false")) {
  git_.run({"-c", "core.splitIndex=false", "read-tree", tree});
}

ScratchIndex::ScratchIndex(const Git& git, const fs::path& git_dir)
    : file_(new_scratch_index(git_dir)), git_(without_hooks(git).with({{"GIT_INDEX_FILE", file_}})) {
  const Fd directory = open_canonical(git_dir);
  if (const Fd index = try_open_beneath(directory, "index", OpenAs::input)) {
    copy_index(index, try_create_file(directory, file_.filename()));
  }
}

ScratchIndex::~ScratchIndex() {
  std::error_code already_gone;
  fs::remove(file_, already_gone);
}

}  // namespace banyan
