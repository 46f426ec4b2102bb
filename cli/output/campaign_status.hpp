#pragma once

#include "fuzz/campaign/campaign.hpp"

namespace listcheck::detail {

// A campaign as it runs, on standard error: one live line on a terminal, a line now and then in a log.
class CampaignStatus {
 public:
  explicit CampaignStatus(std::optional<double> seconds) : seconds_(seconds) {}

  void show(const CampaignTotals& totals);
  static void announce(const SubjectSpec& subject, const Failure& failure);

 private:
  static constexpr double kFirstLogSeconds = 10;

  std::string line(const CampaignTotals& totals) const;

  std::optional<double> seconds_;
  CampaignTotals sample_;
  double rate_ = 0;  // operations a second, up to the sample
  double next_log_ = kFirstLogSeconds;
};

}  // namespace listcheck::detail
