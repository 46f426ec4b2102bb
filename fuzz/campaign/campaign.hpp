// The campaign: libFuzzer workers take turns at the subjects, and this process owns the files and the faults.
#pragma once

#include "fuzz/campaign/stock.hpp"
#include "search/contain/sandbox.hpp"
#include "search/result.hpp"

namespace listcheck::detail {

struct Quarry {
  Sandbox& sandbox;
  const Corpus& corpus;
  std::vector<Corpus> sources;  // to merge in; they are only read
};

// Of all subjects together.
struct Scoreline {
  double seconds = 0;
  std::uint64_t operations = 0;
  std::size_t features = 0, traces = 0, faults = 0;
};

struct CampaignOptions {
  std::uint64_t seed = 0;
  std::optional<std::uint64_t> cases;  // of each subject, besides its corpus. One limit is needed
  std::optional<double> seconds;
  unsigned jobs = 1;
  std::uint32_t shard = 0;  // campaigns that differ in this search differently
  bool prunes_old = false;  // see Stock
  std::function<void(const Scoreline&)> on_progress;
  std::function<void(const Description&, const Failure&)> on_failure;
  std::function<void(const std::string&)> on_error;  // the campaign goes on
};

struct Harvest {
  Result result;
  std::uint64_t cases = 0;
  Stock::Count count;
  double last_growth = 0;             // when the features last grew, in seconds from the start
  std::vector<SurveyedRoutine> code;  // of an emulated subject
};

// A harvest for each quarry.
std::vector<Harvest> run_campaign(std::span<const Quarry> quarries, const CampaignOptions& options);

}  // namespace listcheck::detail
