#pragma once

#include <string>
#include <vector>

#include "os/fd.h"

namespace banyan {

/// What a search had to leave out, for its result to state.
class Omissions {
 public:
  void add(std::string reason);
  /// One sentence for each of the first few, and a count of the rest.
  std::vector<std::string> summary() const;

 private:
  std::vector<std::string> first_;  // in sorted order, so that threads do not affect which are named
  std::size_t count_ = 0;
};

struct ListedFile {
  std::string path;  // relative to the group's directory
  bool is_link = false;
};

/// The files beneath one directory that one root owns, depth first and by the bytes of their names.
struct FileGroup {
  Fd directory;
  std::string label_prefix;  // "web:" or "web:src/"
  std::vector<ListedFile> files;

  std::string label(std::size_t file) const { return label_prefix + files[file].path; }
};

/// Which files a search covers. Each is in it once.
using FileSet = std::vector<FileGroup>;

}  // namespace banyan
