#include "core/data/value_index.h"

namespace ergodic {

ValueIndex::Slot& ValueIndex::find(std::uint64_t key) {
  std::size_t at = home(key);
  while (slots_[at].number >= 0 && slots_[at].key != key) {
    at = (at + 1) & (slots_.size() - 1);
  }
  return slots_[at];
}

int ValueIndex::probe(std::uint64_t key) {
  Slot& slot = find(key);
  if (slot.number >= 0) return slot.number;
  slot = {key, size_++};
  if (static_cast<std::size_t>(size_) * 3 > slots_.size()) {
    std::vector<Slot> old(slots_.size() * 2);
    old.swap(slots_);
    --shift_;
    for (const Slot& kept : old) {
      if (kept.number >= 0) find(kept.key) = kept;
    }
  }
  return size_ - 1;
}

}  // namespace ergodic
