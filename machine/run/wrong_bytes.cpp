#include "machine/run/wrong_bytes.hpp"

#include <bit>

namespace listcheck::detail {
namespace {

// These bound the time, for an invariant that sums a whole table.
constexpr std::size_t kMostBytesTried = 16;
constexpr std::size_t kMostTerms = 1024;

}  // namespace

WrongBytes wrong_bytes(const Expression& expression, const Frame& frame, std::span<const Word> right,
                       const std::function<Word(Number)>& value_of) {
  std::vector<Location> all = expression.addresses(frame);
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  if (right.empty() || all.size() < 2 || all.size() > kMostBytesTried || expression.size() > kMostTerms)
    return {all};

  std::vector<Memory::Cell> memory(frame.memory, frame.memory + frame.space->cells());
  const Frame trial{frame.slots, memory.data(), frame.pages, frame.space};
  const auto wrong_bits = [&] {
    const Word value = value_of(expression(trial));
    int fewest = 64;
    for (const Word each : right) fewest = std::min(fewest, std::popcount(value ^ each));
    return fewest;
  };
  // Leaves the byte with the content that comes nearest.
  const auto improve = [&](Location address) {
    std::pair best{wrong_bits(), memory[index_of(address)]};
    for (Memory::Cell content = 0; content <= Memory::kByte; ++content) {
      memory[index_of(address)] = content;
      if (const int bits = wrong_bits(); bits < best.first) best = {bits, content};
    }
    memory[index_of(address)] = best.second;
    return best.first;
  };
  if (wrong_bits() == 0) return {all};

  std::vector<Location> wrong;
  for (const Location address : all) {
    if (improve(address) == 0) wrong.push_back(address);
    memory[index_of(address)] = frame.memory[index_of(address)];
  }
  if (!wrong.empty()) return {wrong, wrong.size() < all.size(), wrong.size() == 1};

  // No one byte mends it. Mending one after another works where each has bits of its own in the value.
  for (const Location address : all) {
    improve(address);
    if (memory[index_of(address)] != frame.memory[index_of(address)]) wrong.push_back(address);
  }
  if (wrong_bits() != 0 || expression.follows_pointer()) return {all};
  return {wrong, wrong.size() < all.size(), true};
}

}  // namespace listcheck::detail
