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

inline constexpr int kNothing = -1;

// Makes a move that the model allows, and says whether the structure gave the right answer.
template <class Rig>
[[gnu::always_inline]] inline bool answers_rightly(Rig& rig, typename Rig::Model& model, Move move) {
  const int answer = rig.make(move, model);
  return answer == model.apply(move);
}

}  // namespace bench
