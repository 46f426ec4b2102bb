#include "fuzz/engine/feedback.hpp"

#include <utility>

namespace listcheck::detail {
namespace {

// Matches in a row at one site, as in a loop over a table; and at any sites, as in a chain of tests.
constexpr std::uint32_t kLongestStreak = 16;
constexpr std::uint32_t kLongestRun = 8;
constexpr std::uint32_t kFeaturesPerSite = 32;

constexpr std::uint32_t spread(std::uint32_t number, unsigned bits) {
  return number * 0x9E3779B1U >> (32 - bits);
}

}  // namespace

void Feedback::begin_trace() {
  for (const Feature feature : features()) has_[feature] = false;
  feature_count_ = mismatch_count_ = 0;
  begin_step(0);
}

void Feedback::end_trace() {
  for (const std::uint16_t edge : std::span(edges_).first(std::exchange(edge_count_, 0)))
    add_edge(edge, std::exchange(hits_[edge], 0));
  for (const std::uint16_t index : std::span(met_sites_).first(std::exchange(site_count_, 0))) {
    const Mismatch mismatch = std::exchange(sites_[index], {}).mismatch;
    if (mismatch.left != mismatch.right) mismatches_[mismatch_count_++] = mismatch;
  }
}

void Feedback::add_edge(std::uint32_t edge, std::uint8_t hits) {
  // 1, 2, 3, 4, then up to 8, 16, 64 and more.
  const unsigned bucket = hits <= 4 ? hits - 1U : hits <= 8 ? 4 : hits <= 16 ? 5 : hits <= 64 ? 6 : 7;
  add(edge % kEdges * kFeaturesPerEdge + bucket);
}

void Feedback::branched(std::uint32_t from, std::uint32_t to) {
  const auto edge = static_cast<std::uint16_t>(from ^ spread(to, 16));
  if (hits_[edge] == 0) edges_[edge_count_++] = edge;
  if (hits_[edge] != 0xFF) ++hits_[edge];
}

inline std::uint16_t Feedback::meet(std::uint32_t site) {
  const auto index = static_cast<std::uint16_t>(spread(site, kSiteBits));
  if (!sites_[index].is_met) [[unlikely]] {
    sites_[index].is_met = true;
    met_sites_[site_count_++] = index;
  }
  return index;
}

void Feedback::offer(std::uint32_t site, std::uint64_t left, std::uint64_t right) {
  sites_[meet(site)].mismatch = {left, right, step_};
}

void Feedback::compared(std::uint32_t site, std::uint64_t left, std::uint64_t right) {
  const std::uint16_t index = meet(site);
  Site& here = sites_[index];
  if (left != right) {
    if (here.streak >= here.longest) {
      here.longest = here.streak;
      here.mismatch = {left, right, step_};
    }
    here.streak = 0;
    equal_run_ = 0;
    return;
  }
  const Feature first = kFirstComparisonFeature + index * kFeaturesPerSite;
  if (here.streak < kLongestStreak) add(first + here.streak++);
  if (equal_run_ < kLongestRun) add(first + kLongestStreak + equal_run_++);
}

}  // namespace listcheck::detail
