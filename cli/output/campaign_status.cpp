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

void CampaignStatus::show(const CampaignTotals& score) {
  const bool is_logged = !shows_progress() && score.seconds >= next_log_;
  if (!is_logged && !progress_is_due()) return;
  if (const double span = score.seconds - sample_.seconds; span >= 1 || sample_.seconds == 0) {
    rate_ = static_cast<double>(score.operations - std::min(sample_.operations, score.operations)) / span;
    if (span >= 1) sample_ = score;
  }
  if (!is_logged) return show_progress(line(score));
  print_error(line(score));
  next_log_ = score.seconds + std::min(score.seconds, kLongestSilence);
}

std::string CampaignStatus::line(const CampaignTotals& score) const {
  return fmt::format("{}, {} ops/s, {}, {}, {}",
                     seconds_ ? clock_text(*seconds_ - score.seconds) + " left" : clock_text(score.seconds),
                     with_commas(static_cast<std::uint64_t>(rate_)), counted(score.features, "feature"),
                     counted(score.traces, "trace"), counted(score.faults, "fault"));
}

void CampaignStatus::announce(const SubjectSpec& subject, const Failure& failure) {
  // One that could not be saved must not wait for a report that may never come.
  print_error(failure.file.empty()
                  ? failure_text(failure, subject, {})
                  : fmt::format("{}: {}: {}", subject.name, headline(failure, subject), failure.file));
}

}  // namespace listcheck::detail
