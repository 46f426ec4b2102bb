#include "search/prove/prove.hpp"

#include <fmt/core.h>

#include "props/names.hpp"
#include "search/contain/replayer.hpp"
#include "search/explain/rehearse.hpp"
#include "support/clock.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

void check_fit(const Description& subject, const std::string& noun, std::span<const Word> numbers,
               std::uint32_t bits) {
  for (const Word number : numbers) {
    if (number <= all_ones(bits)) continue;
    throw InputError(subject.name, fmt::format("--{0}s has {1}, but {0}_bits is {2}", noun, number, bits));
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

}  // namespace

Steps with_names(Sandbox& sandbox, std::span<const Step> steps) {
  return Replayer(sandbox, sandbox.hang_seconds).run(steps).steps;
}

Proof prove(Sandbox& sandbox, ExploreOptions options, const Corpus* corpus) {
  const Description& subject = sandbox.description();
  check_fit(subject, "value", options.alphabet.values, subject.value_bits);
  check_fit(subject, "key", options.alphabet.keys, subject.key_bits);
  options.depth = std::min<std::uint64_t>(options.depth.value_or(kLongestTrace), kLongestTrace);

  const double started = now();
  Proof proof{.explored = explore(sandbox, options)};
  Result& result = proof.result;
  result.tally = proof.explored.tally;
  result.seconds = now() - started;
  const std::optional<Catch>& caught = proof.explored.caught;
  if (!caught) {
    result.why_incomplete = why_it_stopped(proof.explored, options);
    if (proof.is_complete()) result.note_gaps(subject);
    return proof;
  }

  std::optional<Failure> failure = rehearse(sandbox, with_names(sandbox, caught->steps)).failure;
  if (failure) {
    result.keep(std::move(*failure), corpus);
    return proof;
  }
  if (subject.native || options.extent == Extent::everything) {
    throw InputError(
        subject.name,
        fmt::format("its state cannot be captured: {} broke from a restored state, but not when "
                    "the same trace ran from the start. Something outside the adapter and the "
                    "program's own globals lasts between calls, such as a thread_local, rand() or "
                    "a shared library's variable; use 'check'",
                    name_of(caught->broken.first())));
  }
  options.extent = Extent::everything;
  if (options.seconds) *options.seconds -= result.seconds;
  Proof wider = prove(sandbox, options, corpus);
  wider.result.seconds += result.seconds;
  wider.result.notes.emplace_back(
      "a call reads what an earlier one left in 'scratch' or on the stack, so those count as state here");
  return wider;
}

}  // namespace listcheck::detail
