#pragma once

#include <mutex>
#include <vector>

#include "git/objects/pack_reader.h"
#include "os/files.h"

namespace banyan {

/// "commit", "tree" and so on.
std::string_view name_of(ObjectType type);

/// A repository's own objects, without a process. It follows no link and no alternate, and checks each object against
/// its id. Whatever it cannot do is left to git.
class ObjectFiles {
 public:
  explicit ObjectFiles(fs::path common_dir) : common_dir_(std::move(common_dir)) {}

  std::optional<GitObject> read(const std::string& id);

  /// Returns the id, or nothing if the repository cannot be written.
  std::optional<std::string> write(const GitObject& object, std::size_t id_size);

 private:
  struct Pack {
    std::string name;
    Fd file;
    PackIndex index;
  };

  Fd folder() const;
  std::optional<GitObject> read_stored(const std::string& id);
  std::optional<GitObject> read_packed(const std::string& id);
  bool may_replace_objects();

  fs::path common_dir_;
  std::mutex mutex_;
  std::vector<Pack> packs_;
  std::optional<bool> may_replace_;
};

}  // namespace banyan
