// The random loop that people write by hand: bench_loop walking|unchecked SUBJECT SEED SECONDS
#include <cstdio>
#include <memory>
#include <string>

#include "bench/peers/rigs.hpp"
#include "bench/peers/score.hpp"
#include "support/random.hpp"

namespace bench {
namespace {

using listcheck::detail::Random;

// Heads for full, empty or some occupancy between, and then for another. Now and then a move is of any kind.
template <class Rig, bool kWalks>
bool run_trace(Random& random) {
  using Model = typename Rig::Model;
  const auto rig = std::make_unique<Rig>();
  Model model;
  score.length = 0;
  for (int leg = 0; leg < 16; ++leg) {
    const int targets[] = {0, Model::kCapacity, static_cast<int>(random.below(Model::kCapacity))};
    const int target = targets[random.below(3)];
    const bool mixes_in_any = random.one_in(2);
    for (std::uint32_t left = 1 + random.below(4 * Model::kCapacity); left > 0; --left) {
      const std::uint64_t bits = random.next();
      const Mix& mix =
          live_in(*rig, model) < target || target == Model::kCapacity ? Model::kRising : Model::kFalling;
      Move move{mix[bits & 15], static_cast<std::uint16_t>(bits >> 16),
                static_cast<std::uint32_t>(bits >> 32)};
      if ((bits & 0xFF00) == 0 && mixes_in_any)
        move.kind = static_cast<std::uint8_t>(random.below(Model::kKinds));
      if (!model.allows(move)) continue;
      score.begin_step(live_in(*rig, model));
      if (!answers_rightly(*rig, model, move) || (kWalks && !rig->matches(model))) return false;
    }
  }
  // Or the compiler could leave out the stores that nothing reads.
  return rig->matches(model);
}

}  // namespace
}  // namespace bench

int main(int count, char** arguments) {
  using namespace bench;
  bool holds = true;
  const auto run = [&]<class Rig>() {
    Random random(std::stoull(arguments[3]));
    const auto run_one =
        std::string_view(arguments[1]) == "walking" ? run_trace<Rig, true> : run_trace<Rig, false>;
    for (const double seconds = std::stod(arguments[4]); holds && cpu_seconds() < seconds;)
      holds = run_one(random);
  };
  catch_crashes_and_hangs();
  if (count != 5 || !with_rig(arguments[2], run)) {
    std::fputs("usage: bench_loop walking|unchecked SUBJECT SEED SECONDS\n", stderr);
    return 2;
  }
  if (!holds) report_failure();
  report_totals();
  return holds ? 0 : 1;
}
