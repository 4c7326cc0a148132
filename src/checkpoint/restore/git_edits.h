#pragma once

#include "checkpoint/checkpoints.h"
#include "checkpoint/git_state.h"

namespace banyan {

/// Turns a wanted state of git into changes of its files. So the restore's journal makes them together with all the
/// others, or not at all, and no git has to work in a repository that may be half gone.
class GitEdits {
 public:
  GitEdits(const StoredGit& present, RestorePlan& plan) : present_(present), plan_(plan) {}

  /// How many paths differ from what they are now.
  std::size_t count() const { return wanted_.size(); }

  void put(const fs::path& path, const FileVersion& version);
  /// No text removes it. Its mode follows that of the file `like`.
  void put_text(const fs::path& path, std::string text, const fs::path& like);
  /// With all beneath it.
  void remove(const fs::path& path);
  /// Makes a directory, with all beneath it, as `target` has it.
  void put_all(const StoredGit& target, const fs::path& directory);

  /// In a repository that keeps its refs as files. `packed_base` stands in for a `packed-refs` that has gone.
  void put_refs(const ComparedRepository& repository, const Refs& present, const Refs& wanted,
                const StoredGit* packed_base);
  /// In a repository that keeps its refs in reftables: adds a table to each stack in which something changes.
  void put_reftables(const ComparedRepository& repository, const GitState& present, const GitState& wanted,
                     const StoredGit& earlier);
  void put_stash_log(const ComparedRepository& repository, const std::vector<StashEntry>& stash);
  /// Gives a log back the lines that `earlier` had, and one that leads to `commit`, unless that is empty. Later lines
  /// go if they name an object that is lost.
  void mend_log(const fs::path& log, const StoredGit& earlier, const std::string& commit, const fs::path& like,
                const std::function<bool(std::string_view id)>& is_lost);

  /// Adds them to the plan, with the directories that they need. `targets` say where git directories begin.
  void finish(const std::vector<StoredGit>& targets);

 private:
  void add_reftable(const fs::path& directory, const ReftableContents& table, std::uint64_t first_update,
                    std::size_t id_size);
  void put_refs_in(const fs::path& directory, const std::set<std::string>& names, const Refs& wanted,
                   const StoredGit* packed_base);

  StoredGit present_;
  RestorePlan& plan_;
  std::map<fs::path, FileVersion> wanted_;
};

}  // namespace banyan
