#pragma once

#include <cstdint>
#include <mutex>

#include "files/tree.h"

namespace banyan {

/// Holds on to what a tool is about to destroy, as plain copies at `copies/v1/TIME_ID_BYTES/ABSOLUTE/PATH` in the data
/// directory.
///
/// So `ls` finds them and `cp` restores them, with Banyan or without, and pruning needs only the names.
/// A hard link would be cheaper, but a program that has the file open could still change it.
class Copies {
 public:
  explicit Copies(const Directories& directories) : directory_(directories.data / "copies" / "v1") {}

  /// Returns where the user finds it again. Throws if it cannot be kept, and then nothing may be destroyed.
  std::string keep(const Tree& tree);

 private:
  void make_room(const Fd& store, std::uint64_t needed) const;

  fs::path directory_;
  std::mutex accounting_;
};

}  // namespace banyan
