#include "cli/report/profile.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/report/reach.hpp"
#include "search/explain/watch.hpp"
#include "search/generate/generator.hpp"
#include "support/clock.hpp"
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
      : runner_(runner), cycles_(runner.checker().subject().description().operations.size()) {
    if (coverage_ != nullptr) coverage_->watch(*this, *footprints_);
  }

  bool start() {
    ++traces_;
    return holds_ = runner_.start();
  }

  bool run(const Step& step) {
    const StepVerdict verdict = runner_.run(step);
    if (verdict.skip != Skip::none) return true;
    const Checker& checker = runner_.checker();
    live_.push_back(checker.model().pool().live());
    if (checker.outcome().cycles != 0) ++cycles_[step.operation][checker.outcome().cycles];
    return holds_ = verdict.broken.empty();
  }

  // Each point of the occupancy is the least and the most over a stretch of the first `charted` operations.
  std::string json(std::size_t charted) const {
    charted = std::min(charted, live_.size());
    const std::size_t stretch = charted / kMostPoints + 1;
    Json points = Json::array();
    for (std::size_t at = 0; at < charted; at += stretch) {
      const auto range =
          std::minmax_element(live_.data() + at, live_.data() + std::min(at + stretch, charted));
      points.push_back({*range.first, *range.second});
    }
    Json routines = Json::array();
    if (coverage_ != nullptr) {
      for (const SurveyedRoutine& routine : coverage_->survey(*footprints_))
        routines.push_back(json_of(routine));
    }
    return Json{{"routines", routines}, {"operations", live_.size()}, {"traces", traces_}, {"holds", holds_},
                {"charted", charted},   {"occupancy", points},        {"cycles", cycles_}}
        .dump();
  }

 private:
  void branched(std::uint32_t, std::uint32_t) override {}
  void compared(std::uint32_t, std::uint64_t, std::uint64_t) override {}

  Runner& runner_;
  Coverage* coverage_ = dynamic_cast<Coverage*>(&runner_.checker().subject());
  std::unique_ptr<Footprints> footprints_ = std::make_unique<Footprints>();
  std::vector<std::uint32_t> live_;
  std::vector<std::map<std::uint32_t, std::uint32_t>> cycles_;  // by operation: how many calls took so many
  std::size_t traces_ = 0;
  bool holds_ = true;
};

// Skipped steps count too, so that it ends even if none applies.
void sample(Profile& profile, Generator& generator, std::uint64_t seed, std::uint64_t traces,
            std::uint64_t steps) {
  const double deadline = now() + kMostSampleSeconds;
  for (std::uint64_t index = 0; index < traces && steps > 0 && profile.start(); ++index) {
    for (std::uint32_t left = generator.begin(draw_plan(seed, index)); left > 0 && steps > 0;
         --left, --steps) {
      Step step;
      generator.next(step);
      if (!profile.run(step) || now() > deadline) return;
    }
  }
}

// A child that sent nothing crashed or hung.
Json heard(std::span<const std::string> messages) {
  const Json json = messages.empty() ? Json() : Json::parse(messages.back(), nullptr, false);
  return json.is_object() ? json : Json{{"holds", false}};
}

}  // namespace

Json profile_of(Sandbox& sandbox, std::span<const Step> steps) {
  return heard(watch(sandbox, [&](Runner& runner, const Channel& parent) {
    Profile profile(runner);
    bool holds = profile.start();
    for (std::size_t index = 0; holds && index < steps.size(); ++index) holds = profile.run(steps[index]);
    parent.send(profile.json(steps.size()));
  }));
}

Json sampled_profile(Sandbox& sandbox, std::uint64_t seed, std::uint64_t searched) {
  Json json = heard(watch(sandbox, [&](Runner& runner, const Channel& parent) {
    Profile profile(runner);
    Generator generator(runner.checker());
    sample(profile, generator, seed, sandbox.forks_per_trace ? 1 : kMostSampled,
           std::min(searched, kMostSampled));
    parent.send(profile.json(kChartedPerNode * (sandbox.description().capacity + 8)));
  }));
  json["seed"] = std::to_string(seed);
  return json;
}

}  // namespace listcheck::detail
