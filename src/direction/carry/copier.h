#pragma once

#include <atomic>
#include <stop_token>

#include "base/error.h"
#include "direction/carry/relocation.h"
#include "os/handles.h"

namespace banyan {

/// Copies from a work tree of the mainline to the same paths in its copy. Files become reflinks where the disk has
/// them, and never hard links, through which a write would reach the mainline. Links are relocated, and not followed.
class Copier {
 public:
  /// Says of a file's path whether the mainline's paths in its text are to become the copy's.
  using NamesPaths = bool (*)(const fs::path&);

  Copier(const Direction& direction, fs::path original, std::stop_token stop);

  const Direction& direction() const { return direction_; }
  const Relocation& relocation() const { return relocation_; }
  const fs::path& original() const { return original_; }
  const fs::path& copy() const { return copy_; }

  /// A file, a link or a whole folder, around whatever is there already. Throws if it cannot be read or written.
  void carry(const fs::path& path, NamesPaths names_paths = nullptr);

  /// The same, and whatever is there and differs from the original is deleted first. What is alike stays.
  void mirror(const fs::path& path, NamesPaths names_paths);

 private:
  enum class Present : std::uint8_t { stays, is_mirrored };

  void carry_tree(const fs::path& path, NamesPaths names_paths, Present present);
  /// Returns the folders in it.
  std::vector<fs::path> carry_folder(const fs::path& path, NamesPaths names_paths, Present present);
  /// Returns whether the copy's entry is alike, and stays.
  bool keep_if_alike(const Fd& from, const Fd& to, const fs::path& path) const;
  void carry_entry(const Fd& from, const Fd& to, const fs::path& path, FileType type, NamesPaths names_paths);
  void carry_file(const Fd& source, const Fd& to, const fs::path& path, NamesPaths names_paths);
  Error failure(const fs::path& path) const;

  const Direction& direction_;
  Relocation relocation_;
  fs::path original_;
  fs::path copy_;
  std::stop_token stop_;
  std::atomic<bool> clones_ = true;
};

}  // namespace banyan
