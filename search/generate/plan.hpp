#pragma once

#include <cstdint>
#include <optional>

namespace listcheck::detail {

// The character of one random case. Each case favours some things and leaves others out altogether, which
// reaches states that an even mix never does.
struct Plan {
  enum class Length : std::uint8_t { brief, usual, extended, marathon };
  enum class Positions : std::uint8_t { anywhere, heads, tails, ends, mixed };
  enum class Values : std::uint8_t { uniform, edges, few, one };
  enum class Keys : std::uint8_t { uniform, counting, strided, colliding, few };
  enum class Lists : std::uint8_t { all, one, two };
  enum class Noise : std::uint8_t { mixed, clear, set };
  // To wander is to travel between occupancies. The other two keep a few nodes busy in lists that are nearly
  // empty, so that every slot has its turn there: on a pile that grows until the pool is full, or on none.
  enum class Course : std::uint8_t { wanders, creeps, circles };

  std::uint64_t seed = 0;  // for the weights, the phases and each step
  Length length = Length::usual;
  Positions positions = Positions::mixed;
  Values values = Values::uniform;
  Keys keys = Keys::uniform;
  Lists lists = Lists::all;
  Noise noise = Noise::mixed;
  bool misuses = true;
  Course course = Course::wanders;
  // Every operation, and in turn: near empty, filling, at the brim, draining, refilling.
  bool is_grand_tour = false;
  bool is_opening = false;                  // one of a search's first three, which are never cut short
  std::optional<std::uint32_t> drill = {};  // the case is this one of the subject's drills
};

// The plan of a search's nth case. The first is the grand tour, the second creeps and the third circles.
Plan draw_plan(std::uint64_t seed, std::uint64_t case_index);

}  // namespace listcheck::detail
