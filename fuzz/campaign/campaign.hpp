// The campaign: libFuzzer workers take turns at the subjects, and this process owns the files and the faults.
#pragma once

#include "fuzz/campaign/working_corpus.hpp"
#include "search/contain/sandbox.hpp"
#include "search/result.hpp"

namespace listcheck::detail {

struct FuzzedSubject {
  Sandbox& sandbox;
  const Corpus& corpus;
  std::vector<Corpus> sources;  // to merge in; they are only read
};

// Of all subjects together.
struct CampaignTotals {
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
  bool prunes_old = false;  // see WorkingCorpus
  std::function<void(const CampaignTotals&)> on_progress;
  std::function<void(const SubjectSpec&, const Failure&)> on_failure;
  std::function<void(const std::string&)> on_error;  // the campaign goes on
};

struct CampaignResult {
  Result result;
  std::uint64_t cases = 0;
  WorkingCorpus::Count count;
  double last_growth = 0;             // when the features last grew, in seconds from the start
  std::vector<SurveyedRoutine> code;  // of an emulated subject
};

// A result for each subject.
std::vector<CampaignResult> run_campaign(std::span<const FuzzedSubject> subjects,
                                         const CampaignOptions& options);

}  // namespace listcheck::detail
