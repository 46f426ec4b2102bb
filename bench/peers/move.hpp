// What every peer is built on. For each structure there is a model, which says what a move should do, and a
// rig, which makes the move on the structure and walks it. The peers differ only in where moves come from.
#pragma once

#include <array>
#include <cstdint>

namespace bench {

struct Move {
  std::uint8_t kind = 0;
  std::uint16_t pick = 0;  // chooses a list, a node or a key among those that exist
  std::uint32_t argument = 0;
};

// The kinds of move, each as often as it should come.
using Mix = std::array<std::uint8_t, 16>;

// Three quarters of the first two kinds, and a quarter of the others.
constexpr Mix mostly(std::uint8_t one, std::uint8_t two, std::uint8_t three, std::uint8_t four) {
  return {one, one, one, one, one, one, two, two, two, two, two, two, three, three, four, four};
}

inline constexpr int kNothing = -1;

// Only an allocator's rig knows what was granted.
template <class Rig>
int live_in(const Rig& rig, const typename Rig::Model& model) {
  if constexpr (requires { rig.live(); }) {
    return rig.live();
  } else {
    return model.live();
  }
}

// Makes a move that the model allows, and says whether the structure gave the right answer.
template <class Rig>
[[gnu::always_inline]] inline bool answers_rightly(Rig& rig, typename Rig::Model& model, Move move) {
  const int answer = rig.make(move, model);
  return answer == model.apply(move);
}

}  // namespace bench
