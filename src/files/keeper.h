#pragma once

#include <chrono>
#include <cstdint>

#include "files/tree.h"

namespace banyan {

/// Holds on to what a tool is about to destroy.
class Keeper {
 public:
  virtual ~Keeper() = default;

  /// Returns where the user finds it again. Throws if it cannot be kept, and then nothing may be destroyed.
  virtual std::string keep(const Tree& tree) = 0;
};

struct CopyLimits {
  std::uint64_t one = 1'000'000'000;
  std::uint64_t all = 4'000'000'000;
  std::chrono::milliseconds longest = std::chrono::days(14);
  std::chrono::milliseconds shortest = std::chrono::days(1);  // a younger copy never makes room for another
};

/// Plain copies, at `copies/v1/TIME_ID_BYTES/ABSOLUTE/PATH` in the data directory.
///
/// So `ls` finds them and `cp` restores them, with Banyan or without, and pruning needs only the names.
/// A hard link would be cheaper, but a program that has the file open could still change it.
class Copies : public Keeper {
 public:
  explicit Copies(const Directories& directories, CopyLimits limits = {})
      : directory_(directories.data / "copies" / "v1"), limits_(limits) {}

  std::string keep(const Tree& tree) override;

 private:
  void make_room(const Fd& store, std::uint64_t needed) const;

  fs::path directory_;
  CopyLimits limits_;
};

}  // namespace banyan
