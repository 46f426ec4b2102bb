// Times proofs: of each sound small subject; of larger ones, beside a search that replays each trace from the
// start; and of ten million states, for their memory. With an argument it leaves the last out.
#include <fmt/core.h>
#include <sys/resource.h>

#include <deque>
#include <listcheck/detail/catalog.hpp>
#include <thread>
#include <unordered_set>

#include "machine/load.hpp"
#include "search/prove/prove.hpp"
#include "search/prove/rewinder.hpp"
#include "support/clock.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint64_t kManyStates = 10'000'000;
const Alphabet kOneValue{.values = {0}};

// Of this process and its children.
double cpu_seconds() {
  rusage children{};
  ::getrusage(RUSAGE_CHILDREN, &children);
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return seconds_on(CLOCK_PROCESS_CPUTIME_ID) + seconds(children.ru_utime) + seconds(children.ru_stime);
}

struct Measured {
  std::uint64_t states = 0;
  double seconds = 0;

  std::string rate() const {
    return with_commas(static_cast<std::uint64_t>(static_cast<double>(states) / seconds));
  }
};

Measured time_proof(Subject& subject, const Alphabet& alphabet) {
  const double started = cpu_seconds();
  const Explored explored = explore(Sandbox(subject), {.alphabet = alphabet});
  if (explored.end != Explored::End::exhausted)
    throw std::runtime_error(subject.spec().name + " was not proved");
  return {explored.states, cpu_seconds() - started};
}

// By the clock on the wall.
Measured time_on_all_cores(Subject& subject, const Alphabet& alphabet) {
  const double started = now();
  const unsigned jobs = std::max(std::thread::hardware_concurrency(), 1U);
  return {explore(Sandbox(subject), {.alphabet = alphabet, .jobs = jobs}).states, now() - started};
}

// The same states and steps, but each step is reached by replaying its trace.
Measured time_replaying(Subject& subject, const Alphabet& alphabet) {
  const double started = cpu_seconds();
  Rewinder rewinder(subject);
  rewinder.start(Extent::lasting);
  NextSteps next_steps(subject.spec(), with_defaults(alphabet, subject));
  std::unordered_set<std::string> seen;
  const auto is_new = [&] {
    const std::span<const std::uint8_t> state = rewinder.save().counted_part();
    return seen.emplace(reinterpret_cast<const char*>(state.data()), state.size()).second;
  };
  const auto replay = [&](const Steps& trace) {
    rewinder.restart();
    for (const Step& step : trace) rewinder.run(step);
  };
  is_new();
  for (std::deque<Steps> queue(1); !queue.empty(); queue.pop_front()) {
    replay(queue.front());
    const Model model = rewinder.checker().model();
    next_steps.for_each(model, [&](const Step& step) {
      replay(queue.front());
      if (rewinder.run(step).skip == Skip::none && is_new())
        queue.emplace_back(queue.front()).push_back(step);
      return true;
    });
  }
  return {seen.size(), cpu_seconds() - started};
}

std::unique_ptr<Subject> load(const std::string& name) {
  return load_descriptor(LISTCHECK_SUBJECTS "/" + name + "/subject.toml", name);
}

void small_subjects() {
  std::pair<double, std::string> slowest;
  for (const CatalogEntry& entry : catalog()) {
    if (entry.faulty || !entry.name.ends_with("/small")) continue;
    const Measured proof = time_proof(*entry.make(entry.name), {});
    slowest = std::max(slowest, {proof.seconds, entry.name});
  }
  fmt::print("The slowest of the bundled `/small` subjects, `{}`, is proved in {:.2f} s of CPU time.\n",
             slowest.second, slowest.first);
}

void beside_replaying() {
  fmt::print(
      "\n| subject and nodes, with one value | states | states a CPU second | replaying from the start | "
      "ratio "
      "| states a second on all cores |\n|---|---|---|---|---|---|\n");
  for (const char* name : {"stack-alloc-6502-6", "soa-roots-6502-6", "free-used-z80-7"}) {
    const Measured proof = time_proof(*load(name), kOneValue);
    const Measured peer = time_replaying(*load(name), kOneValue);
    if (peer.states != proof.states)
      throw std::runtime_error(
          fmt::format("{}: {} states, but {} by replaying", name, proof.states, peer.states));
    fmt::print("| `{}` | {} | {} | {} | {} | {} |\n", name, with_commas(proof.states), proof.rate(),
               peer.rate(), fmt::format("{:.1f}", peer.seconds / proof.seconds),
               time_on_all_cores(*load(name), kOneValue).rate());
  }
}

void many_states() {
  const double started = cpu_seconds();
  const Explored explored =
      explore(Sandbox(*load("free-used-z80-10")), {.alphabet = kOneValue, .states = kManyStates});
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  fmt::print("\n`free-used-z80-10` keeps {} in {}, with {} resident at the peak, after {:.0f} CPU seconds.\n",
             counted(explored.states, "state"), memory_size(explored.bytes),
             memory_size(static_cast<std::uint64_t>(usage.ru_maxrss) << 10), cpu_seconds() - started);
}

}  // namespace
}  // namespace listcheck::detail

int main(int argc, char**) {
  listcheck::detail::small_subjects();
  listcheck::detail::beside_replaying();
  if (argc == 1) listcheck::detail::many_states();
}
