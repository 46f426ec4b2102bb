// The random loop that people write by hand.
#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "bench/peers/move.hpp"
#include "bench/peers/score.hpp"
#include "support/random.hpp"

namespace bench {

// Heads for full, empty or some occupancy between, and then for another. Now and then a move is of any kind.
template <class Rig, bool kWalks>
bool run_trace(listcheck::detail::Random& random, double seconds) {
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
      // A trace of a large pool may outlast the whole run.
      if (Model::kCapacity > 4096 && left % 256 == 0 && cpu_seconds() >= seconds) return rig->matches(model);
      score.begin_step(live_in(*rig, model));
      if (!answers_rightly(*rig, model, move) || (kWalks && !rig->matches(model))) return false;
    }
  }
  // Or the compiler could leave out the stores that nothing reads.
  return rig->matches(model);
}

// The program's arguments are walking|unchecked SUBJECT SEED SECONDS. `with_rig` is as in rigs.hpp.
int run_loop(int count, char** arguments, auto with_rig) {
  bool holds = true;
  const auto run = [&]<class Rig>() {
    listcheck::detail::Random random(std::stoull(arguments[3]));
    const auto run_one =
        std::string_view(arguments[1]) == "walking" ? run_trace<Rig, true> : run_trace<Rig, false>;
    for (const double seconds = std::stod(arguments[4]); holds && cpu_seconds() < seconds;)
      holds = run_one(random, seconds);
  };
  catch_crashes_and_hangs();
  if (count != 5 || !with_rig(arguments[2], run)) {
    std::fprintf(stderr, "usage: %s walking|unchecked SUBJECT SEED SECONDS\n", arguments[0]);
    return 2;
  }
  if (!holds) report_failure();
  report_totals();
  return holds ? 0 : 1;
}

}  // namespace bench
