// RapidCheck's stateful testing: bench_rc_state default|tuned SUBJECT SEED SECONDS
// It runs RapidCheck's hundred cases once, and again from new seeds until the time is up.
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>
#include <rapidcheck/state.h>

#include <cstdio>

#include "bench/peers/rigs.hpp"
#include "bench/peers/score.hpp"

namespace bench {
namespace {

template <class Rig>
struct Command : rc::state::Command<typename Rig::Model, Rig> {
  using Model = typename Rig::Model;

  explicit Command(Move drawn) : move(drawn) {}

  void checkPreconditions(const Model& model) const override { RC_PRE(model.allows(move)); }
  void apply(Model& model) const override { model.apply(move); }
  void show(std::ostream& out) const override {
    out << +move.kind << ' ' << move.pick << ' ' << move.argument;
  }

  void run(const Model& before, Rig& rig) const override {
    Model model = before;
    score.begin_step(live_in(rig, model));
    score.is_idle = false;
    const bool holds = answers_rightly(rig, model, move) && rig.matches(model);
    score.is_idle = true;
    if (!holds) report_failure();
    RC_ASSERT(holds);
  }

  Move move;
};

template <class Rig>
using Commands = rc::Gen<std::shared_ptr<const rc::state::Command<typename Rig::Model, Rig>>>;

template <class Rig>
Commands<Rig> commands_of(rc::Gen<std::uint8_t> kinds) {
  const auto moves = rc::gen::tuple(std::move(kinds), rc::gen::arbitrary<std::uint16_t>(),
                                    Rig::Model::kArgumentBytes == 0 ? rc::gen::just<std::uint32_t>(0)
                                                                    : rc::gen::arbitrary<std::uint32_t>());
  return rc::gen::map(moves, [](const std::tuple<std::uint8_t, std::uint16_t, std::uint32_t>& drawn) {
    const auto [kind, pick, argument] = drawn;
    return typename Commands<Rig>::ValueType(std::make_shared<Command<Rig>>(Move{kind, pick, argument}));
  });
}

// Tuned, the traces are long enough to fill the pool, and half of them lean that way.
template <class Rig>
bool run_cases(bool is_tuned, std::uint64_t seed) {
  using Model = typename Rig::Model;
  std::vector<std::uint8_t> kinds(Model::kKinds);
  std::iota(kinds.begin(), kinds.end(), 0);
  // Past the nominal size, RapidCheck's numbers stop being uniform.
  const auto sized = [&](Commands<Rig> commands) {
    return is_tuned ? rc::gen::resize(rc::kNominalSize, std::move(commands)) : commands;
  };
  const Commands<Rig> even = sized(commands_of<Rig>(rc::gen::elementOf(kinds)));
  const Commands<Rig> rising = sized(commands_of<Rig>(rc::gen::elementOf(Model::kRising)));

  const auto property = [&] {
    const Commands<Rig>& commands = is_tuned && *rc::gen::element(false, true) ? rising : even;
    const auto rig = std::make_unique<Rig>();
    score.length = 0;
    rc::state::check(Model(), *rig, [&](const Model&) { return commands; });
  };
  rc::detail::TestParams parameters;
  parameters.seed = seed;
  if (is_tuned) parameters.maxSize = std::max(6 * Model::kCapacity, 750);
  rc::detail::TestListenerAdapter silence;
  return rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters, silence)
      .template is<rc::detail::SuccessResult>();
}

}  // namespace
}  // namespace bench

int main(int count, char** arguments) {
  using namespace bench;
  bool holds = true;
  const auto run = [&]<class Rig>() {
    std::uint64_t seed = std::stoull(arguments[3]) << 32;
    do {
      holds = run_cases<Rig>(std::string_view(arguments[1]) == "tuned", seed++);
    } while (holds && cpu_seconds() < std::stod(arguments[4]));
  };
  catch_crashes_and_hangs();
  if (count != 5 || !with_rig(arguments[2], run)) {
    std::fputs("usage: bench_rc_state default|tuned SUBJECT SEED SECONDS\n", stderr);
    return 2;
  }
  report_totals();
  return holds ? 0 : 1;
}
