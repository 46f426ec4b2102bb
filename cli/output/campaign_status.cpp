#include "cli/output/campaign_status.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cli/output/console.hpp"
#include "report/text/failure_text.hpp"
#include "report/text/result_text.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr double kLongestSilence = 300;

std::string clock_text(double seconds) {
  const auto whole = static_cast<std::uint64_t>(std::ceil(std::max(seconds, 0.0)));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

void CampaignStatus::show(const CampaignTotals& totals) {
  const bool is_logged = !shows_progress() && totals.seconds >= next_log_;
  if (!is_logged && !progress_is_due()) return;
  if (const double span = totals.seconds - sample_.seconds; span >= 1 || sample_.seconds == 0) {
    rate_ = static_cast<double>(totals.operations - std::min(sample_.operations, totals.operations)) / span;
    if (span >= 1) sample_ = totals;
  }
  if (!is_logged) return show_progress(line(totals));
  print_error(line(totals));
  next_log_ = totals.seconds + std::min(totals.seconds, kLongestSilence);
}

std::string CampaignStatus::line(const CampaignTotals& totals) const {
  return fmt::format("{}, {} ops/s, {}, {}, {}",
                     seconds_ ? clock_text(*seconds_ - totals.seconds) + " left" : clock_text(totals.seconds),
                     with_commas(static_cast<std::uint64_t>(rate_)), counted(totals.features, "feature"),
                     counted(totals.traces, "trace"), counted(totals.faults, "fault"));
}

void CampaignStatus::announce(const SubjectSpec& subject, const Failure& failure) {
  // One that could not be saved must not wait for a report that may never come.
  print_error(failure.file.empty()
                  ? failure_text(failure, subject, {})
                  : fmt::format("{}: {}: {}", subject.name, headline(failure, subject), failure.file));
}

}  // namespace listcheck::detail
