#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "git/repository.h"
#include "os/caller.h"
#include "os/handles.h"

namespace banyan {

class Boundary;

/// Null for none. Shared, since a tree has one for each file.
using EncodingName = std::shared_ptr<const std::string>;

/// What git's attributes say about `working-tree-encoding` in one directory. Cheap to copy and never changed. It keeps
/// only the lines that bear on that attribute, so nearly all repositories pay nothing for each file.
class EncodingRules {
 public:
  /// At the top of a repository or a plain folder, before its own `.gitattributes`.
  static EncodingRules at_top(const fs::path& top, const std::optional<Repository>& repository, const Caller& caller);
  /// In `start`, before its own `.gitattributes`. Outside a repository they begin at `plain_top`.
  static EncodingRules above(const fs::path& start, const fs::path& plain_top, const Caller& caller);

  /// With the directory's `.gitattributes`. Like git, this does not follow a link.
  EncodingRules with_file_in(const Fd& directory, const fs::path& path) const;

  /// For the absolute path of a file in that directory.
  EncodingName of(std::string_view path) const;

  /// Equal for rules that say the same in the same places.
  std::uint64_t fingerprint() const { return fingerprint_; }

 private:
  struct Layer;
  using Macros = std::map<std::string, EncodingName, std::less<>>;

  void add(std::shared_ptr<const Layer>& stack, const fs::path& directory, std::string_view content);
  std::optional<EncodingName> set_by(std::string_view attributes) const;

  bool ignore_case_ = false;
  std::uint64_t fingerprint_ = 0;
  std::size_t top_size_ = 0;  // of the path of the only directory that may define macros
  Macros macros_;
  std::shared_ptr<const Layer> innermost_;
  std::shared_ptr<const Layer> overriding_;  // from `info/attributes`
};

/// Answers for many files, reading each directory's rules once.
class DeclaredEncodings {
 public:
  explicit DeclaredEncodings(const Boundary& boundary) : boundary_(boundary) {}

  /// The `working-tree-encoding` at a canonical path, which need not exist; empty if there is none.
  std::string of(const fs::path& file);

 private:
  const Boundary& boundary_;
  std::map<fs::path, EncodingRules> by_directory_;
};

inline std::string declared_encoding(const Boundary& boundary, const fs::path& file) {
  return DeclaredEncodings(boundary).of(file);
}

}  // namespace banyan
