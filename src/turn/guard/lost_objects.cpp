#include "turn/guard/lost_objects.h"

#include <algorithm>

#include "checkpoint/git_difference.h"
#include "checkpoint/restore/git_edits.h"

namespace banyan {

std::vector<std::string> bring_back_objects(Checkpoints& checkpoints, const CaptureSource& source,
                                            const Transition& turn, const CheckpointOrigin& origin) {
  TreeReader trees(checkpoints.objects());
  const StoredGit earlier(trees, turn.from);
  const StoredGit later(trees, turn.to);
  RestorePlan plan;
  plan.present = turn.to;
  GitEdits edits(later, plan);
  std::vector<std::string> mended;
  for (const ComparedRepository& repository : repositories_of({&turn.to, &turn.from})) {
    const fs::path objects = repository.common_dir / "objects";
    if (!repository.leads || earlier.entry(objects).id == later.entry(objects).id ||
        later.entry(repository.common_dir / "HEAD").kind == EntryKind::absent) {
      continue;
    }
    const GitState before(earlier, repository);
    const std::vector<fs::path> missing = StoredObjects(later, objects, before.id_size, earlier).missing_files();
    if (missing.empty()) continue;
    const bool is_overwritten = std::ranges::any_of(missing, [&](const fs::path& file) {
      return later.entry(file).kind != EntryKind::absent && later.entry(file).id != earlier.entry(file).id;
    });
    const std::vector<std::string> everything{
        "rev-list", "--objects", "--all", "--reflog", "--indexed-objects", "--quiet", "--missing=allow-promisor"};
    if (!is_overwritten && source.git(repository.place).try_run(everything).status == 0) continue;
    for (const fs::path& file : missing) edits.put(file, earlier.entry(file).version());
    mended.push_back(repository.name);
  }
  if (mended.empty()) return mended;
  edits.finish({earlier});
  checkpoints.apply(plan, origin);
  return mended;
}

}  // namespace banyan
