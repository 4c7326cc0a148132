#pragma once

#include "symbols/symbol.h"

namespace banyan {

/// How many files use each name. Open addressing, since a map looks up millions of names.
class ReferenceCounts {
 public:
  void add(const std::vector<NameKey>& names, int change);

  /// Slots are numbered below `capacity`, and keep their numbers until the next `add`.
  std::size_t capacity() const { return slots_.size(); }
  std::size_t slot_of(NameKey name) const {
    std::size_t slot = home_of(name);
    while (slots_[slot].name != name && slots_[slot].name != 0) slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }
  int count_at(std::size_t slot) const { return slots_[slot].count; }
  void prefetch(NameKey name) const { __builtin_prefetch(&slots_[home_of(name)]); }
  /// False for most names that nothing uses, and small enough to stay in the processor's cache.
  bool may_hold(NameKey name) const { return seen_[name >> seen_shift]; }

 private:
  static constexpr int seen_shift = 41;

  struct Slot {
    NameKey name = 0;
    int count = 0;
  };

  std::size_t home_of(NameKey name) const { return (name >> 8) & (slots_.size() - 1); }
  void grow();

  std::vector<Slot> slots_ = std::vector<Slot>(1024);
  std::vector<bool> seen_ = std::vector<bool>(std::size_t{1} << (64 - seen_shift));
  std::size_t used_ = 0;
};

}  // namespace banyan
