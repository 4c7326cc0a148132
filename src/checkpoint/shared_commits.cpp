#include "checkpoint/shared_commits.h"

#include "checkpoint/git_difference.h"
#include "git/repository.h"

namespace banyan {
namespace {

bool holds_object(const ComparedRepository& repository, const GitState& state, const std::string& id) {
  return StoredObjects(state.files, repository.common_dir / "objects", state.id_size, state.files).has(id);
}

bool was_pruned(const ComparedRepository& repository, const std::string& id, const GitState& present,
                const GitState& target) {
  return !holds_object(repository, present, id) && holds_object(repository, target, id);
}

}  // namespace

bool passes_pushed_commit(const CaptureSource& source, const ComparedRepository& repository, const RefChange& move,
                          const GitState& present, const GitState& target, const Refs& fetched) {
  if (!is_object_id(move.after)) return false;
  const auto reaches_any_of = [&](const std::set<std::string>& passed, const auto& is_remote) {
    std::set<std::string> unshared = passed;
    for (const Refs* refs : {&present.refs, &present.mirrored}) exclude_tips(unshared, *refs, is_remote);
    if (unshared == passed) return false;
    const auto count = list_revisions(source, repository, {"--count"}, passed);
    return !count || count != list_revisions(source, repository, {"--count"}, unshared);
  };
  std::set<std::string> made{move.after};
  exclude_tips(made, target.refs);
  exclude_tips(made, fetched);
  if (reaches_any_of(made, is_remote_ref)) return true;
  if (!is_object_id(move.before) || !move.name.starts_with("refs/heads/")) return false;

  const auto is_its_remote = [&](const std::string& name) {
    const std::size_t slash = name.find('/', std::string_view("refs/remotes/").size());
    return is_remote_ref(name) && slash != std::string::npos && name.substr(slash + 1) == short_ref_name(move.name);
  };
  std::set<std::string> passed{move.after, '^' + move.before};
  for (const Refs* refs : {&target.refs, &fetched}) exclude_tips(passed, *refs, is_its_remote);
  // Git then cannot tell where the two part, and would take all of history for passed.
  if (was_pruned(repository, move.before, present, target)) exclude_tips(passed, target.refs);
  return reaches_any_of(passed, is_its_remote);
}

bool only_moves_forward(const CaptureSource& source, const ComparedRepository& repository, const RefChange& move,
                        const GitState& present, const GitState& target) {
  if (!is_object_id(move.before) || !is_object_id(move.after)) return false;
  if (was_pruned(repository, move.before, present, target)) return holds_object(repository, target, move.after);
  return list_revisions(source, repository, {"--count"}, {move.after, '^' + move.before}) == "0\n";
}

}  // namespace banyan
