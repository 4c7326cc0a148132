#pragma once

#include <set>

#include "git/objects/pack_reader.h"
#include "git/view/layout.h"
#include "git/view/side.h"

// Objects are only ever added to a repository, as copies that have been checked against their names. A link would let a
// session write them later, and a wrong one would hide the true one from git.
namespace banyan {

/// Finds objects in a folder of them, without a process.
class ObjectFinder {
 public:
  ObjectFinder(const fs::path& objects, std::size_t id_size, bool with_alternates);

  bool has(const std::string& id);

 private:
  std::vector<fs::path> folders_;
  std::size_t id_size_;
  bool with_alternates_;
  std::optional<std::vector<PackIndex>> indexes_;
};

/// The folders of objects that this one names, as it spells them but absolute.
std::vector<fs::path> alternates_of(const fs::path& objects);

struct ObjectTransfer {
  const Side& from;
  std::string source;  // the git directory in `from`, with a final slash unless it is the top
  const Side& to;
  std::string target;
  std::size_t id_size = 0;
  const CarryingGit& git;        // indexes each pack anew, unless `to` is private
  std::set<std::string>& packs;  // those that have been dealt with, and may have been repacked since
};

/// Copies the loose objects and packs that `to` lacks. Passes over damaged ones.
void copy_objects(const ObjectTransfer& transfer);

/// The same for the contents of Git LFS.
void copy_large_files(const ObjectTransfer& transfer);

/// Calls `visit` with each LFS content of a git directory, by its path from there.
void for_each_large_file(const Side& side, const std::string& prefix,
                         const std::function<void(const std::string& path, FileType type)>& visit);

}  // namespace banyan
