// What one trace reached, as a set of features. A trace with a new feature is worth keeping.
#pragma once

#include <span>

#include "props/capabilities/coverage.hpp"

namespace listcheck::detail {

// Three ranges: an edge and about how often it ran; a comparison and how many in a row came out equal; an
// operation and the state of the model that it met.
using Feature = std::uint32_t;
inline constexpr std::uint32_t kEdges = 1 << 16;
inline constexpr std::uint32_t kFeaturesPerEdge = 8;
inline constexpr Feature kFirstComparisonFeature = kEdges * kFeaturesPerEdge;
inline constexpr Feature kFirstModelFeature = kFirstComparisonFeature + (1 << 17);
inline constexpr Feature kFeatures = kFirstModelFeature + (1 << 16);

// Operands that differed.
struct Mismatch {
  std::uint64_t left, right;
  std::uint32_t step;
};

// It must start as zeros, as in Shared.
class Feedback final : public CodeWatcher {
 public:
  void begin_trace();
  void begin_step(std::uint32_t index) {
    step_ = index;
    equal_run_ = 0;
  }
  void end_trace();

  void add(Feature feature) {
    if (has_[feature]) return;
    has_[feature] = true;
    features_[feature_count_++] = feature;
  }
  void add_edge(std::uint32_t edge, std::uint8_t hits);
  void branched(std::uint32_t from, std::uint32_t to) override;
  void compared(std::uint32_t site, std::uint64_t left, std::uint64_t right) override;
  // A mismatch for the mutator that has no bearing on the features.
  void offer(std::uint32_t site, std::uint64_t left, std::uint64_t right);

  // The rest speaks of the last trace.
  std::span<const Feature> features() const { return {features_.data(), feature_count_}; }
  bool has(Feature feature) const { return has_[feature]; }
  // For each site, the mismatch that ended its longest run of matches.
  std::span<const Mismatch> mismatches() const { return {mismatches_.data(), mismatch_count_}; }

 private:
  static constexpr std::uint32_t kSiteBits = 12;
  static constexpr std::uint32_t kSites = 1 << kSiteBits;

  struct Site {
    Mismatch mismatch;
    std::uint8_t streak, longest;
    bool is_met;
  };

  std::uint16_t meet(std::uint32_t site);

  std::uint32_t step_, equal_run_;
  std::uint32_t feature_count_, edge_count_, site_count_, mismatch_count_;
  std::array<bool, kFeatures> has_;
  std::array<Feature, kFeatures> features_;
  std::array<std::uint8_t, kEdges> hits_;
  std::array<std::uint16_t, kEdges> edges_;
  std::array<Site, kSites> sites_;
  std::array<std::uint16_t, kSites> met_sites_;
  std::array<Mismatch, kSites> mismatches_;
};

}  // namespace listcheck::detail
