#include "search/contain/surveying.hpp"

#include <utility>

#include "props/native/change_finder.hpp"
#include "props/native/survey.hpp"
#include "props/native/write_log.hpp"
#include "search/contain/child.hpp"
#include "search/contain/runner.hpp"
#include "search/generate/generator.hpp"

namespace listcheck::detail {
namespace {

// Each field takes a dozen passes over all of it.
constexpr std::size_t kMostSurveyedBytes = 48 << 20;
constexpr std::uint32_t kMostStepsBeforeASurvey = 32;

bool make_two_nodes(Runner& runner) {
  const Pool& pool = runner.checker().model().pool();
  Generator generator(runner.checker());
  generator.begin({.is_grand_tour = true, .is_opening = true});
  for (std::uint32_t left = kMostStepsBeforeASurvey; left > 0 && pool.live() < 2; --left) {
    generator.next(runner.next_step());
    if (!runner.run_next()) return false;
  }
  return true;
}

// Sends a message after each of the three steps that prepare, and then one for each field.
void survey_from(std::size_t first_field, NativeSubject& subject, bool follows_pointers, RunLog& log,
                 const Channel& parent) {
  Runner runner(subject, Reading::careful, log);
  if (!runner.start()) return;
  parent.send({});
  SubjectMemory memory(subject, follows_pointers);
  if (memory.size() > kMostSurveyedBytes) return;
  parent.send({});
  if (!make_two_nodes(runner)) return;
  memory.save();
  parent.send({});

  Survey survey(subject, runner.checker().reference(), memory, [&] { log.pulse = log.pulse + 1; });
  for (const Field field : std::span(kAllFields).subspan(first_field)) {
    const std::vector<FieldSource> sources = survey.sources_of(field);
    parent.send({reinterpret_cast<const char*>(sources.data()), sources.size() * sizeof(FieldSource)});
  }
}

std::vector<FieldSource> find_sources(NativeSubject& subject, double hang_seconds) {
  std::vector<FieldSource> sources;
  const SharedRunLog log = make_run_log();
  bool follows_pointers = true;
  for (std::size_t field = 0; field < kFieldCount;) {
    Child child(*log, hang_seconds, Child::Output::discarded,
                [&](Channel& parent) { survey_from(field, subject, follows_pointers, *log, parent); });
    if (!child.receive()) break;
    const bool knows_memory = child.receive().has_value();
    if (!knows_memory && std::exchange(follows_pointers, false)) continue;
    if (!child.receive()) break;
    for (; const std::optional<std::string> message = child.receive(); ++field) {
      for (std::size_t at = 0; at + sizeof(FieldSource) <= message->size(); at += sizeof(FieldSource))
        std::memcpy(&sources.emplace_back(), message->data() + at, sizeof(FieldSource));
    }
    // Past the one that ended it.
    ++field;
  }
  return sources;
}

}  // namespace

void survey_fields(Subject& subject, double hang_seconds) {
  auto* const native = dynamic_cast<NativeSubject*>(&subject);
  if (native == nullptr || native->sources || !subject.spec().has_nodes() ||
      subject.spec().free == FreeKind::heap)
    return;
  constexpr double kSecondsPerNode = 3e-6;
  native->sources = std::make_shared<FieldSources>(
      find_sources(*native, hang_seconds + kSecondsPerNode * subject.spec().capacity));
  if (!ChangeFinder::gains_by_log(*native->sources) || !is_user_code_instrumented())
    native->sources->note(Doubt::has_unseen_writes);
}

}  // namespace listcheck::detail
