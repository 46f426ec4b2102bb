#include "search/prove/prove.hpp"

#include <fmt/core.h>

#include "props/names.hpp"
#include "search/confirm/isolated_run.hpp"
#include "search/contain/replayer.hpp"
#include "support/clock.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint64_t kStatesOfASecondExploration = 20'000;

void check_fit(const SubjectSpec& subject, const std::string& noun, std::span<const Word> numbers,
               std::uint32_t bits) {
  for (const Word number : numbers) {
    if (number <= all_ones(bits)) continue;
    throw InputError(subject.name, fmt::format("--{0}s has {1}, but {0}_bits is {2}", noun, number, bits));
  }
}

void check_sizes(const SubjectSpec& subject, std::span<const Word> sizes) {
  const ArenaRules& rules = subject.arena;
  for (const Word size : sizes) {
    if (subject.model != ModelKind::allocator) throw InputError(subject.name, "--sizes is for an allocator");
    if (size >= rules.least_size && size <= rules.most_size) continue;
    throw InputError(subject.name,
                     fmt::format("the size {} is not among those that may be asked for, {} to {}", size,
                                 rules.least_size, rules.most_size));
  }
}

std::string why_it_stopped(const Explored& explored, const ExploreOptions& options) {
  switch (explored.end) {
    case Explored::End::depth: return "it reached --depth";
    case Explored::End::states: return "it reached --max-states";
    case Explored::End::memory:
      return fmt::format("it filled its {} (--memory)", memory_size(options.memory));
    case Explored::End::time: return "its --time ran out";
    case Explored::End::interrupted: return "the run was interrupted";
    default: return {};
  }
}

std::string leftovers_assumption(std::uint64_t depth_tried) {
  const std::string assumption = "no call depends on what an earlier one left in 'scratch' or on the stack";
  if (depth_tried <= 1) return assumption;
  return fmt::format("{}; traces of up to {} operations hold without assuming it", assumption, depth_tried);
}

// Its result has no failure yet, even if the exploration caught one.
Proof explore_for_proof(const Sandbox& sandbox, const ExploreOptions& options) {
  Proof proof{.explored = explore(sandbox, options)};
  proof.assumptions = describe(proof.explored.alphabet, sandbox.spec());
  for (const std::string& assumption : proof.explored.noise.assumptions)
    proof.assumptions.push_back(assumption);
  if (sandbox.spec().native)
    proof.assumptions.emplace_back(
        "no call depends on what an earlier one left in a file, in the C library, or in memory that no "
        "variable points to");
  if (sandbox.spec().has_destructor)
    proof.assumptions.emplace_back("the adapter's destructor is sound; only 'check' and 'fuzz' try it");
  proof.result.tally = proof.explored.tally;
  proof.result.why_incomplete = why_it_stopped(proof.explored, options);
  if (proof.is_complete()) proof.result.note_gaps(sandbox.spec());
  return proof;
}

std::optional<Failure> confirmed(Sandbox& sandbox, const Catch& caught) {
  return run_isolated(sandbox, with_names(sandbox, caught.steps)).failure;
}

Proof prove_with_whole_states(Sandbox& sandbox, const ExploreOptions& options, const Corpus* corpus) {
  Proof proof = explore_for_proof(sandbox, options);
  const std::optional<Catch>& caught = proof.explored.caught;
  if (!caught) return proof;
  std::optional<Failure> failure = confirmed(sandbox, *caught);
  if (!failure) {
    throw InputError(sandbox.spec().name,
                     fmt::format("its state cannot be captured: {} broke from a restored state, but not when "
                                 "the same trace ran from the start. Something outside the adapter and the "
                                 "program's own globals lasts between calls, such as a file, or the "
                                 "C library's own state; use 'check'",
                                 name_of(caught->broken.first())));
  }
  proof.result.keep(std::move(*failure), corpus);
  return proof;
}

// For a second exploration, which only tests an assumption of the first.
void keep_brief(ExploreOptions& options, const Proof& first) {
  options.states =
      std::min(options.states.value_or(kStatesOfASecondExploration), kStatesOfASecondExploration);
  if (!first.is_complete()) options.depth = first.explored.depth;
}

// Leftovers are what a call leaves in `scratch` and on the stack. Ignoring them can cause a failure or hide
// one, so a second exploration keeps them: all the way after a spurious one, and otherwise as far as is
// quick.
Proof prove_without_leftovers(Sandbox& sandbox, ExploreOptions options, const Corpus* corpus) {
  const double started = now();
  Proof proof = explore_for_proof(sandbox, options);
  const std::optional<Catch>& caught = proof.explored.caught;
  std::optional<Failure> failure = caught ? confirmed(sandbox, *caught) : std::nullopt;
  const bool is_spurious = caught && !failure;

  options.extent = Extent::everything;
  if (options.seconds) *options.seconds -= now() - started;
  if (!is_spurious) keep_brief(options, proof);
  Proof whole = prove_with_whole_states(sandbox, options, corpus);
  if (is_spurious || whole.explored.caught) {
    whole.result.notes.emplace_back(
        "a call reads what an earlier one left in 'scratch' or on the stack, so those count as state here");
    return whole;
  }

  if (failure) proof.result.keep(std::move(*failure), corpus);
  if (!whole.is_complete() && (proof.is_complete() || whole.explored.depth < proof.explored.depth))
    proof.assumptions.push_back(leftovers_assumption(whole.explored.depth));
  return proof;
}

std::string stored_noise_assumption(const Noisy& subject, const Places& places) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> names;
  for (const std::uint32_t place : places) {
    if (names.size() < kMostNamed) names.push_back(subject.name_of_place(place));
  }
  const std::string rest =
      places.size() > kMostNamed ? fmt::format(" and {} more", places.size() - kMostNamed) : "";
  return fmt::format(
      "any value will do in {}{}, where a call stores a register that it is not given, and which "
      "is read later",
      join(names, ", "), rest);
}

// A register that is only stored gets two values, or each place that saves one would multiply the states by
// 256. Where a later call reads that place, a second exploration stores every value, as far as is quick.
Proof prove_with_stored_noise(Sandbox& sandbox, ExploreOptions options, const Corpus* corpus) {
  const double started = now();
  Proof proof = prove_without_leftovers(sandbox, options, corpus);
  const auto* noisy = dynamic_cast<const Noisy*>(&sandbox.subject);
  options.followed = proof.explored.noise.stored_and_read();
  if (noisy == nullptr || options.followed.empty() || !proof.result.failures.empty()) return proof;

  if (options.seconds) *options.seconds -= now() - started;
  keep_brief(options, proof);
  Proof whole = prove_without_leftovers(sandbox, options, corpus);
  if (!whole.result.failures.empty()) return whole;
  const Places places = whole.explored.noise.stored_and_read();
  if (!whole.is_complete() || places != options.followed) {
    options.followed.insert(places.begin(), places.end());
    proof.assumptions.push_back(stored_noise_assumption(*noisy, options.followed));
    return proof;
  }
  for (const std::string& assumption : whole.explored.noise.assumptions) {
    if (!proof.explored.noise.assumptions.contains(assumption)) proof.assumptions.push_back(assumption);
  }
  return proof;
}

}  // namespace

Steps with_names(Sandbox& sandbox, std::span<const Step> steps) {
  return Replayer(sandbox, sandbox.hang_seconds).run(steps).steps;
}

Proof prove(Sandbox& sandbox, ExploreOptions options, const Corpus* corpus) {
  const SubjectSpec& subject = sandbox.spec();
  check_fit(subject, "value", options.alphabet.values, subject.value_bits);
  check_fit(subject, "key", options.alphabet.keys, subject.key_bits);
  check_sizes(subject, options.alphabet.sizes);
  options.depth = std::min<std::uint64_t>(options.depth.value_or(kLongestTrace), kLongestTrace);

  const double started = now();
  Proof proof = subject.native ? prove_with_whole_states(sandbox, options, corpus)
                               : prove_with_stored_noise(sandbox, options, corpus);
  proof.result.seconds = now() - started;
  return proof;
}

}  // namespace listcheck::detail
