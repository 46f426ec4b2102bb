// What the words in a label's name say of it. Names suggest routines, break ties and spell what was seen.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace listcheck::detail::starter {

// Bits, since a word may mean several things: `free` is a routine or a list.
using Meanings = std::uint64_t;

namespace meaning {
// What a routine does.
inline constexpr Meanings kInit = 1 << 0, kAdd = 1 << 1, kAllocate = 1 << 2, kRemove = 1 << 3, kPop = 1 << 4,
                          kClear = 1 << 5, kFind = 1 << 6, kMove = 1 << 7, kSplice = 1 << 8;
inline constexpr Meanings kVerbs = (1 << 9) - 1;
// Where it does it; the first two also name a list's ends.
inline constexpr Meanings kFront = 1 << 9, kBack = 1 << 10, kBefore = 1 << 11, kAfter = 1 << 12,
                          kSorted = 1 << 13;
// What a variable holds.
inline constexpr Meanings kNext = 1 << 14, kPrev = 1 << 15, kFree = 1 << 16, kUsed = 1 << 17,
                          kValue = 1 << 18, kKey = 1 << 19, kCount = 1 << 20, kSize = 1 << 21,
                          kCapacity = 1 << 22, kNull = 1 << 23, kPool = 1 << 24, kMap = 1 << 25,
                          kLow = 1 << 27, kHigh = 1 << 28;
inline constexpr Meanings kSeveral = 1 << 29;           // a plural
inline constexpr Meanings kVague = 1 << 30;             // its other meaning is only a hint
inline constexpr Meanings kBranch = Meanings{1} << 31;  // a place inside a routine
inline constexpr Meanings kList = Meanings{1} << 32;
}  // namespace meaning

struct NameReading {
  Meanings meanings = 0;
  std::vector<std::string> subjects;  // the other words, in the singular: "actor" of `_actors_init`
};

// Splits snake_case, CamelCase, scopes, and words run together such as `objnext`.
NameReading read_name(std::string_view name);

}  // namespace listcheck::detail::starter
