#include "git/view/private_refs.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "git/config.h"
#include "git/index_file.h"
#include "git/repository.h"

namespace banyan {
namespace {

/// The refs of a git directory, apart from an exchange.
struct StandingRefs {
  StandingRefs(const fs::path& git_dir, const fs::path& common_dir) : side(git_dir, cache, {.patient = true}) {
    Digests files;
    for (const DirectoryEntry& entry : side.list("")) {
      if (holds_refs(entry.name) && (entry.name == "HEAD" || git_dir.parent_path() != common_dir / "worktrees"))
        side.collect("", entry, SIZE_MAX, files);
    }
    store = RefStore::read(side, "", files, object_id_size(read_git_file(common_dir / "config")));
  }

  DigestCache cache;
  Side side;
  std::unique_ptr<RefStore> store;
};

std::vector<PrivateRef> refs_only_inside(const RefStore& inside, const RefStore& outside, const Agreement& agreement,
                                         const std::string& head) {
  std::vector<PrivateRef> found;
  for (const auto& [name, value] : inside.refs) {
    if (!is_object_id(value) || !name.starts_with("refs/") || name == "refs/stash" || name.starts_with("refs/remotes/"))
      continue;
    if (value != value_of(outside.refs, name) && value != agreement.of(name).outside) found.push_back({name, value});
  }
  if (is_object_id(head) && std::ranges::count(found, head, &PrivateRef::commit) == 0) found.push_back({"HEAD", head});
  if (!found.empty()) {
    std::set<std::string_view> shared;
    for (const auto& [name, value] : outside.refs) {
      if (name.starts_with("refs/") && !name.starts_with(holding_refs) && name != "refs/stash") shared.insert(value);
    }
    std::erase_if(found, [&](const PrivateRef& ref) { return shared.contains(ref.commit); });
  }
  const std::string log = inside.log("refs/stash").value_or("");
  const auto lines = split(log, '\n');
  for (std::size_t number = 0; number < lines.size(); ++number) {
    const auto fields = split(lines[lines.size() - 1 - number], ' ');
    if (fields.size() > 1 && is_object_id(fields[1]))
      found.push_back({fmt::format("stash@{{{}}}", number), std::string(fields[1])});
  }
  return found;
}

std::vector<RefEdit> edits_to_hold(const ViewLayout& layout, const RefStore& outside, std::set<std::string> objects) {
  const std::string prefix = fmt::format("{}{}/", holding_refs, layout.direction->id);
  std::vector<RefEdit> edits;
  for (const auto& [name, object] : outside.refs) {
    if (name.starts_with(prefix) && objects.erase(object) == 0) edits.push_back({name, "", ""});
  }
  for (const std::string& object : objects) edits.push_back({prefix + object, object});
  return edits;
}

}  // namespace

std::string head_of(const fs::path& git_dir, const fs::path& common_dir) try {
  return value_of(StandingRefs(git_dir, common_dir).store->refs, "HEAD");
} catch (const Error&) {
  return {};
}

std::vector<PrivateRef> private_refs(const ViewLayout& layout) {
  const Fd lock = lock_for_exchange(layout.real);
  if (!lock || !entry_exists(layout.inside())) return {};
  return refs_only_inside(*StandingRefs(layout.inside(), layout.real).store,
                          *StandingRefs(layout.real, layout.real).store, ViewMemory(layout).refs,
                          head_of(layout.direction->git_dir, layout.real));
}

bool was_carried_to(const ViewLayout& layout, const std::string& commit) {
  return Agreement(layout.state / "refs.v1").of(" carried").outside == commit;
}

void release_private_refs(const ViewLayout& layout) {
  const Fd lock = lock_for_exchange(layout.real);
  if (!lock) return;
  const StandingRefs outside(layout.real, layout.real);
  const auto left = outside.store->write(edits_to_hold(layout, *outside.store, {}));
  if (!left.empty()) {
    throw Error(ErrorKind::failed, fmt::format("git holds a lock on {} in {}", *left.begin(), layout.real.string()),
                "Let it end. If none is running, delete the lock file.");
  }
}

std::vector<RefEdit> holding_edits(const ViewLayout& layout, const RefStore& inside, const RefStore& outside,
                                   const Agreement& agreement) {
  std::set<std::string> objects;
  for (const PrivateRef& ref : refs_only_inside(inside, outside, agreement, "")) objects.insert(ref.commit);
  return edits_to_hold(layout, outside, std::move(objects));
}

}  // namespace banyan
