#include "props/capabilities/noise.hpp"

#include <algorithm>
#include <iterator>

namespace listcheck::detail {
namespace {

// A noise number is a seed, so one that gives the wanted bits has to be searched for.
constexpr unsigned kMostFixedBits = 18;
constexpr std::size_t kMostTables = 64;
constexpr std::uint32_t kNotFound = ~std::uint32_t{0};

unsigned bits_of(std::span<const NoiseInput> inputs) {
  unsigned bits = 0;
  for (const NoiseInput input : inputs) bits += input.bits;
  return bits;
}

}  // namespace

Places NoiseNotes::stored_and_read() const {
  Places both;
  std::set_intersection(stored.begin(), stored.end(), read.begin(), read.end(),
                        std::inserter(both, both.end()));
  return both;
}

bool NoiseCover::run(std::uint32_t noise, std::uint32_t most_runs, const Run& run_step) {
  run_step_ = &run_step;
  runs_left_ = most_runs;
  is_cut_short_ = false;
  fixed_.clear();
  met_.clear();
  if (noises_.size() > kMostTables) noises_.clear();
  Inputs read;
  return trace(noise, read) && vary(noise, read) && (!is_cut_short_ || vary_singly());
}

bool NoiseCover::trace(std::uint32_t noise, Inputs& read) {
  tracer_.begin_step();
  const bool goes_on = (*run_step_)(noise);
  read = tracer_.end_step();
  met_.insert(read.begin(), read.end());
  return goes_on;
}

// A decision tree: a run that read only what is fixed stands for every noise that agrees with it there.
bool NoiseCover::vary(std::uint32_t noise, const Inputs& read) {
  const auto next = std::find_if(read.begin(), read.end(), [this](NoiseInput input) {
    return std::find(fixed_.begin(), fixed_.end(), input) == fixed_.end();
  });
  if (next == read.end()) return true;
  const std::uint32_t count = 1U << next->bits;
  is_cut_short_ |= count > runs_left_ || bits_of(fixed_) + next->bits > kMostFixedBits;
  if (is_cut_short_) return true;
  runs_left_ -= count - 1;

  fixed_.push_back(*next);
  const std::vector<std::uint32_t>& noises = noises_for(fixed_);
  const std::uint32_t own = values_of(fixed_, noise);
  bool goes_on = vary(noise, read);
  Inputs other_read;
  for (std::uint32_t change = 1; change < count && goes_on && !is_cut_short_; ++change) {
    const std::uint32_t other = noises[own ^ change];
    goes_on = trace(other, other_read) && vary(other, other_read);
  }
  fixed_.pop_back();
  return goes_on;
}

bool NoiseCover::vary_singly() {
  const Inputs inputs(met_.begin(), met_.end());
  tracer_.note_untried(inputs);
  Inputs flags;
  std::vector<Inputs> groups;
  for (const NoiseInput input : inputs) {
    const bool joins_flags = input.bits == 1 && flags.size() < 8;
    (joins_flags ? flags : groups.emplace_back()).push_back(input);
  }
  if (!flags.empty()) groups.push_back(flags);
  return std::all_of(groups.begin(), groups.end(), [this](const Inputs& group) {
    const std::vector<std::uint32_t>& noises = noises_for(group);
    return std::all_of(noises.begin(), noises.end(), std::cref(*run_step_));
  });
}

// The last input has the lowest bits.
std::uint32_t NoiseCover::values_of(const Inputs& inputs, std::uint32_t noise) const {
  std::uint32_t values = 0;
  for (const NoiseInput input : inputs) values = values << input.bits | tracer_.value_of(input, noise);
  return values;
}

const std::vector<std::uint32_t>& NoiseCover::noises_for(const Inputs& inputs) {
  std::vector<std::uint32_t>& noises = noises_[inputs];
  if (!noises.empty()) return noises;
  noises.assign(std::size_t{1} << bits_of(inputs), kNotFound);
  std::size_t missing = noises.size();
  for (std::uint32_t noise = 0; missing != 0; ++noise) {
    std::uint32_t& least = noises[values_of(inputs, noise)];
    if (least != kNotFound) continue;
    least = noise;
    --missing;
  }
  return noises;
}

}  // namespace listcheck::detail
