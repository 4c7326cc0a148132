#include "symbols/reference_counts.h"

#include <utility>

namespace banyan {

void ReferenceCounts::add(const std::vector<NameKey>& names, int change) {
  while (2 * (used_ + names.size()) > slots_.size()) grow();
  for (const NameKey name : names) {
    Slot& slot = slots_[slot_of(name)];
    if (slot.name == 0) ++used_;
    seen_[name >> seen_shift] = true;
    slot.name = name;
    slot.count += change;
  }
}

void ReferenceCounts::grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
  used_ = 0;
  for (const Slot& slot : old) {
    if (slot.count == 0) continue;
    slots_[slot_of(slot.name)] = slot;
    ++used_;
  }
}

}  // namespace banyan
