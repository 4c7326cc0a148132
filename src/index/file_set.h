#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "os/fd.h"

namespace banyan {

/// What a search had to leave out, for its result to state.
class Omissions {
 public:
  void add(std::string reason);
  /// A sentence on something that made the search slower, and left nothing out.
  void remark(std::string sentence) { remarks_.push_back(std::move(sentence)); }
  /// One sentence for each of the first few, and a count of the rest.
  std::vector<std::string> summary() const;

 private:
  std::vector<std::string> first_;  // in sorted order, so that threads do not affect which are named
  std::size_t count_ = 0;
  std::vector<std::string> remarks_;
};

/// Whole lines of a file that is UTF-8 with LF.
struct TextPart {
  std::uint32_t offset;
  std::uint32_t size;
  std::uint32_t first_line;
};

struct ListedFile {
  std::string path;  // relative to the group's directory
  bool is_link = false;
  std::vector<TextPart> parts;  // the only ones that may hold a match; none means all of it
  std::int64_t changed_ns = 0;  // of the file that has those parts
  std::string encoding;         // its `working-tree-encoding`, if it has one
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
