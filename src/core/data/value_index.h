// Numbers 64-bit keys in the order of their first appearance.
#pragma once

#include <cstdint>
#include <vector>

namespace ergodic {

// One key for two numbers that are not negative.
inline std::uint64_t pair_key(int first, int second) {
  return (static_cast<std::uint64_t>(first) << 32) |
         static_cast<std::uint32_t>(second);
}

// An open-addressed table kept nearly empty, so that a known key costs one
// multiplication and one predictable branch.
class ValueIndex {
 public:
  int size() const { return size_; }

  // The number of `key`: size(), before the call, if it is new.
  int number(std::uint64_t key) {
    const Slot& slot = slots_[home(key)];
    return slot.key == key && slot.number >= 0 ? slot.number : probe(key);
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    int number = -1;
  };

  std::size_t home(std::uint64_t key) const {
    return static_cast<std::size_t>((key * 0x9e3779b97f4a7c15) >> shift_);
  }
  Slot& find(std::uint64_t key);
  int probe(std::uint64_t key);

  std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << 12);
  int shift_ = 64 - 12;
  int size_ = 0;
};

}  // namespace ergodic
