#include <rapidcheck.h>

#include <numeric>

#include "search/generate/plan_gen.hpp"

namespace listcheck::detail {
namespace {

// Reads a plan's choices off one drawn number. A generator per choice would cost as much as a hundred checked
// steps.
class Dice {
 public:
  explicit Dice(std::uint64_t bits) : bits_(bits) {}

  // Each member of the enumeration has the weight at its place.
  template <class Enum>
  Enum roll(std::initializer_list<unsigned> weights) {
    const unsigned total = std::accumulate(weights.begin(), weights.end(), 0U);
    auto left = static_cast<unsigned>(bits_ % total);
    bits_ /= total;
    const unsigned* weight = weights.begin();
    while (left >= *weight) left -= *weight++;
    return static_cast<Enum>(weight - weights.begin());
  }

 private:
  std::uint64_t bits_;
};

Plan plan_of(const std::pair<std::uint64_t, std::uint64_t>& drawn) {
  Dice dice(drawn.second);
  return {.seed = drawn.first,
          .length = dice.roll<Plan::Length>({400, 540, 80, 1}),
          .positions = dice.roll<Plan::Positions>({2, 1, 1, 2, 3}),
          .values = dice.roll<Plan::Values>({4, 2, 2, 1}),
          .keys = dice.roll<Plan::Keys>({3, 2, 2, 2, 1}),
          .lists = dice.roll<Plan::Lists>({2, 1, 1}),
          .noise = dice.roll<Plan::Noise>({3, 1, 1}),
          .misuses = dice.roll<bool>({1, 1}),
          .course = dice.roll<Plan::Course>({26, 2, 1})};
}

}  // namespace

rc::Gen<Plan> plans() {
  // At the nominal size every bit is random. A plan is not shrunk: its trace is.
  const auto bits = rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
  return rc::gen::map(rc::gen::pair(bits, bits), plan_of);
}

Plan draw_plan(std::uint64_t seed, std::uint64_t case_index) {
  static const rc::Gen<Plan> generator = plans();
  Plan plan = generator(rc::Random(rc::Random::Key{seed, case_index, 0, 0}), rc::kNominalSize).value();
  plan.is_opening = case_index <= 2;
  if (case_index == 1) plan.course = Plan::Course::creeps;
  if (case_index == 2) plan.course = Plan::Course::circles;
  return case_index == 0 ? Plan{.seed = plan.seed, .is_grand_tour = true, .is_opening = true} : plan;
}

}  // namespace listcheck::detail
