#include "search/contain/sandbox.hpp"

#include <fmt/core.h>

#include <utility>

#include "props/names.hpp"
#include "props/native/subject_memory.hpp"
#include "search/contain/surveying.hpp"
#include "support/errors.hpp"

namespace listcheck::detail {
namespace {

// An emulated call is bounded by its cycles. This only catches a fault of our own.
constexpr double kEmulatedHangSeconds = 3600;

// Those under which a failure may have been seen late.
EnumSet<Doubt> doubts_that_delay(Subject& subject) {
  const FieldSources* const sources = sources_of(subject);
  return sources != nullptr ? sources->doubts() - EnumSet{Doubt::is_not_plain} : EnumSet<Doubt>{};
}

}  // namespace

Sandbox::Sandbox(Subject& contained, double hang_limit)
    : subject(contained),
      hang_seconds(spec().native ? hang_limit : kEmulatedHangSeconds),
      reading(spec().native && spec().free == FreeKind::heap ? Reading::careful : Reading::logged) {
  if (SubjectMemory::has_all_globals()) survey_fields(subject, 2 * short_hang_seconds());
  known_doubts = doubts_that_delay(subject);
}

PropertySet Sandbox::verdict(const RunLog& log, const Ending& ending) const {
  if (const std::optional<std::string> mistake = log.own_code.text()) throw InputError(*mistake);
  const RunLog::State state = log.state;
  const PropertySet posted = log.broken & all_properties();
  if (state == RunLog::State::failed && !posted.empty()) return posted;
  const bool is_done = state == RunLog::State::finished || state == RunLog::State::tired;
  if (is_done && ending.kind == Ending::Kind::exited && ending.code == 0) return {};
  if (spec().native) return {ending.property()};
  throw SystemError(fmt::format("the process that emulates {} ended unexpectedly ({} {})", spec().name,
                                ending.kind == Ending::Kind::signalled ? "signal" : "status", ending.code));
}

bool Sandbox::learns_to_read_carefully(const RunLog& log) {
  const EnumSet<Doubt> doubts = doubts_that_delay(subject);
  if (std::exchange(known_doubts, doubts) != doubts && !log.is_reading) return true;
  if (!log.is_reading || !spec().native) return false;
  reading = Reading::careful;
  return true;
}

}  // namespace listcheck::detail
