#include "report/html/profile.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "models/arena.hpp"
#include "models/nouns.hpp"
#include "report/reach.hpp"
#include "search/contain/watch.hpp"
#include "search/generate/generator.hpp"
#include "search/minimise.hpp"
#include "support/clock.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint64_t kMostSampled = 100'000;
constexpr double kMostSampleSeconds = 1;
constexpr std::size_t kMostPoints = 800;
// More of a sample's occupancy than this, for each node, would be a blur.
constexpr std::size_t kChartedPerNode = 48;

// How many of its instructions ran, and those that did not or that branched one way only.
Json json_of(const SurveyedRoutine& routine) {
  Json gaps = Json::array();
  for (const SurveyedInstruction& instruction : routine.instructions) {
    if (gap_of(instruction).empty()) continue;
    gaps.push_back({{"address", instruction.address},
                    {"bank", instruction.bank},
                    {"label", printable(instruction.label)},
                    {"text", printable(instruction.text)},
                    {"never", gap_of(instruction)}});
  }
  const Reach reach = reach_of({&routine, 1});
  return {{"name", printable(routine.name)},
          {"ran", reach.instructions_reached},
          {"size", reach.instructions},
          {"gaps", gaps}};
}

class Profile final : private CodeWatcher {
 public:
  explicit Profile(Runner& runner)
      : runner_(runner), cycles_(runner.checker().subject().spec().operations.size()) {
    if (coverage_ != nullptr) coverage_->watch(*this, *footprints_);
  }

  bool start() {
    ++traces_;
    const bool holds = runner_.start();
    // A native subject forgets its arena when a trace ends.
    arena_bytes_ = bytes_in(runner_.checker().subject().handles().arena);
    return holds;
  }

  bool run(const Step& step) {
    const StepVerdict verdict = runner_.run(step);
    if (verdict.skip != Skip::none) return true;
    const Checker& checker = runner_.checker();
    const Reference& reference = checker.reference();
    live_.push_back(reference.holds_blocks() ? reference.live_bytes : reference.live());
    if (checker.outcome().cycles != 0) ++cycles_[step.operation][checker.outcome().cycles];
    return verdict.broken.empty();
  }

  // Each point of the occupancy is the least and the most over a stretch of the first `charted` operations.
  Json json(std::size_t charted) const {
    charted = std::min(charted, live_.size());
    const std::size_t stretch = charted / kMostPoints + 1;
    Json points = Json::array();
    for (std::size_t at = 0; at < charted; at += stretch) {
      const auto range =
          std::minmax_element(live_.data() + at, live_.data() + std::min(at + stretch, charted));
      points.push_back({*range.first, *range.second});
    }
    Json cycles = Json::array();
    for (std::uint32_t index = 0; index < cycles_.size(); ++index) {
      if (cycles_[index].empty()) continue;
      Json counts = Json::array();
      for (const auto& [taken, calls] : cycles_[index]) counts.push_back({taken, calls});
      cycles.push_back({printable(runner_.checker().operation(index).name), counts});
    }
    Json routines = Json::array();
    if (coverage_ != nullptr) {
      for (const SurveyedRoutine& routine : coverage_->survey(*footprints_))
        routines.push_back(json_of(routine));
    }
    return Json{{"routines", routines}, {"operations", live_.size()}, {"traces", traces_},
                {"charted", charted},   {"occupancy", points},        {"cycles", cycles},
                {"axis", axis()}};
  }

 private:
  // What the occupancy counts, and the most that it can be.
  Json axis() const {
    const SubjectSpec& spec = runner_.checker().subject().spec();
    if (spec.model == ModelKind::allocator) return {{"name", "bytes in live blocks"}, {"most", arena_bytes_}};
    return {{"name", spec.has_nodes() ? "live nodes" : std::string(slot_nouns(spec)) + " held"},
            {"most", spec.capacity}};
  }

  void branched(std::uint32_t, std::uint32_t) override {}
  void compared(std::uint32_t, std::uint64_t, std::uint64_t) override {}

  Runner& runner_;
  Coverage* coverage_ = dynamic_cast<Coverage*>(&runner_.checker().subject());
  std::unique_ptr<Footprints> footprints_ = std::make_unique<Footprints>();
  std::vector<Word> live_;                                      // an allocator's in bytes
  std::vector<std::map<std::uint32_t, std::uint32_t>> cycles_;  // by operation: how many calls took so many
  std::size_t traces_ = 0;
  Word arena_bytes_ = 0;
};

// Skipped steps count too, so that it ends even if none applies. Says whether everything held.
bool sample(Profile& profile, Runner& runner, std::uint64_t seed, std::uint64_t traces, std::uint64_t steps) {
  Generator generator(runner.checker());
  const double deadline = now() + kMostSampleSeconds;
  const auto goes_on = [&] { return steps > 0 && now() < deadline; };
  for (std::uint64_t index = 0; index < traces && goes_on(); ++index) {
    if (!profile.start()) return false;
    for (std::uint32_t left = generator.begin(draw_plan(seed, index)); left > 0 && goes_on();
         --left, --steps) {
      Step step;
      generator.next(step);
      if (!profile.run(step)) return false;
    }
    runner.finish();
  }
  return true;
}

// Sends the charts if everything held.
void gather(const Entry& entry, std::uint64_t seed, Runner& runner, const Channel& parent) {
  Profile profile(runner);
  if (entry.trace) {
    const auto holds = [&](const Step& step) { return profile.run(step); };
    if (profile.start() && std::all_of(entry.trace->begin(), entry.trace->end(), holds))
      parent.send(profile.json(entry.trace->size()).dump());
    return;
  }
  const std::uint64_t steps = std::min(entry.result.tally.operations(), kMostSampled);
  if (!sample(profile, runner, seed, entry.target.sandbox.forks_per_trace ? 1 : kMostSampled, steps)) return;
  const SubjectSpec& subject = entry.target.spec();
  // An allocator's capacity is only a bound on the search.
  const std::uint32_t most =
      subject.model == ModelKind::allocator ? entry.result.tally.peak_live : subject.capacity;
  Json json = profile.json(kChartedPerNode * (most + 8));
  json["seed"] = std::to_string(seed);
  parent.send(json.dump());
}

}  // namespace

void add_profile(Entry& entry, const Sampling& sampling) {
  const std::uint64_t seed = sampling.seed;
  if (!entry.result.failures.empty() || !entry.charts.empty() || is_interrupted()) return;
  Sandbox& sandbox = entry.target.sandbox;
  const auto body = [&](Runner& runner, const Channel& parent) { gather(entry, seed, runner, parent); };
  std::optional<Catch> caught;
  const std::vector<std::string> messages = watch(sandbox, body, &caught);
  if (!caught) {
    if (!messages.empty()) entry.charts = messages.back();
    return;
  }

  sampling.on_caught(*caught);
  ShrinkOptions shrinking{.takes_any_shorter = true, .on_progress = sampling.on_shrinking};
  if (sampling.is_timed) shrinking.deadline = shrink_deadline(now());
  const Corpus& corpus = entry.target.corpus;
  const std::string spare = corpus.save_spare(caught->steps);
  std::optional<Failure> failure = minimise_or_go_shallow(sandbox, caught->steps, shrinking);
  if (!failure && !entry.trace && !sandbox.forks_per_trace && sandbox.spec().native) {
    // If it fails again after the same traces, those are the cause, and not chance.
    std::optional<Catch> again;
    watch(sandbox, body, &again);
    if (again) {
      std::error_code ignored;
      std::filesystem::remove(spare, ignored);
      sandbox.forks_per_trace = true;
      return add_profile(entry, sampling);
    }
  }
  entry.result.keep(failure ? std::move(*failure) : unreproduced(*caught), &corpus, spare);
  entry.result.notes.emplace_back(
      entry.trace
          ? "The trace held, and then failed when it ran again for --html."
          : "The search found nothing. This failure is from the random traces that --html runs after it.");
}

}  // namespace listcheck::detail
