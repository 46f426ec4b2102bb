#include "search/confirm/isolated_run.hpp"

#include "search/confirm/evidence.hpp"
#include "search/confirm/member_notes.hpp"
#include "support/interrupt.hpp"

namespace listcheck::detail {
namespace {

// A message's first byte.
constexpr char kDescription = 's';
constexpr char kEvidence = 'e';

// Recording is slow and the failing step is only known afterwards, so the trace runs a second time.
void record_last_step(Checker& checker, std::span<const Step> steps) {
  checker.subject().record(steps.empty());
  checker.start();
  for (std::uint32_t index = 0; index < steps.size(); ++index) {
    if (index + 1 == steps.size()) checker.subject().record(true);
    checker.run(steps[index], index);
  }
}

// That costs no more than a fraction of a second. An observer reads everything anyway.
Reading wariest_reading(const SubjectSpec& subject, std::size_t steps, const StepObserver& observer) {
  constexpr std::size_t kMostNodesRead = 10'000'000, kMostNodesCompared = 400'000'000;
  const std::size_t nodes = steps * subject.capacity;
  if (observer.describe || nodes <= kMostNodesRead) return Reading::careful;
  return nodes <= kMostNodesCompared ? Reading::bulk : Reading::logged;
}

void run_in_child(const Sandbox& sandbox, RunLog& log, std::span<const Step> steps,
                  const StepObserver& observer, const Channel& parent) {
  MemberNotes notes(sandbox.subject, log);
  Runner runner(sandbox.subject, sandbox.reading, log);
  notes.follow(runner.checker());
  notes.single_out_fields(steps.empty());
  const auto show = [&](const StepVerdict& verdict) {
    const std::string description =
        observer.describe ? observer.describe(runner.checker(), runner.length(), verdict) : "";
    if (!description.empty()) parent.send(kDescription + description);
    return verdict.broken.empty();
  };
  bool holds = show({.broken = runner.start() ? PropertySet{} : log.broken});
  for (std::size_t index = 0; holds && index < steps.size(); ++index) {
    notes.single_out_fields(index + 1 == steps.size());
    holds = show(runner.run(steps[index]));
  }
  if (holds && runner.end()) {
    runner.finish();
    log.state = RunLog::State::finished;
    return;
  }
  if (!sandbox.spec().native) record_last_step(runner.checker(), steps.first(runner.length()));
  parent.send(kEvidence + pack_evidence(runner.checker()));
}

// Until the child has ended. Gives false if the run was interrupted first.
bool receive_all(Child& child, const StepObserver& observer, bool may_be_interrupted,
                 const SubjectSpec& subject, Failure& failure) {
  for (bool is_running = true; is_running;) {
    if (may_be_interrupted && is_interrupted()) return false;
    is_running = !child.ending();
    while (const std::optional<std::string> message = child.take_message()) {
      const std::string_view body = std::string_view(*message).substr(message->empty() ? 0 : 1);
      if (message->starts_with(kDescription) && observer.receive) observer.receive(body);
      if (message->starts_with(kEvidence)) unpack_evidence(body, subject, failure);
    }
    Child* const children[] = {&child};
    Child::wait_for_any(children);
  }
  return true;
}

// Where the failure lies in the adapter and not in an operation, its first finding says so.
void blame_member(Failure& failure, bool is_in_destructor) {
  std::string& message = failure.evidence.front().finding.message;
  if (is_in_destructor) {
    message = "in the adapter's destructor, after this step: " + message;
    failure.member = kDestructor;
  } else if (!failure.member.empty()) {
    message = "in the adapter's " + failure.member + ": " + message;
  }
}

}  // namespace

IsolatedRun run_isolated(Sandbox& sandbox, std::span<const Step> steps, const StepObserver& observer,
                         bool may_be_interrupted) {
  Sandbox own_sandbox = sandbox;
  if (sandbox.spec().native)
    own_sandbox.reading = std::max(sandbox.reading, wariest_reading(sandbox.spec(), steps.size(), observer));
  const SharedRunLog log = make_run_log();
  Child child(*log, own_sandbox.hang_seconds, Child::Output::kept,
              [&](Channel& parent) { run_in_child(own_sandbox, *log, steps, observer, parent); });

  Failure failure;
  if (!receive_all(child, observer, may_be_interrupted, own_sandbox.spec(), failure)) {
    IsolatedRun so_far;
    so_far.tally.add(log->tally);
    return so_far;
  }

  failure.broken = own_sandbox.verdict(*log, *child.ending());
  if (!failure.broken.empty() && own_sandbox.reading <= Reading::bulk &&
      sandbox.learns_to_read_carefully(*log))
    return run_isolated(sandbox, steps, observer, may_be_interrupted);
  const std::size_t begun = std::min<std::size_t>(log->length, steps.size());
  IsolatedRun run{log->tally, {log->records.data(), log->records.data() + begun}};
  if (failure.broken.empty()) return run;

  if (log->state != RunLog::State::failed) failure.member = MemberNotes::running_on(*log);
  // Only after the last step are the fields read one by one.
  if (failure.member == kSomeField && begun < steps.size()) {
    run.failure = run_isolated(sandbox, steps.first(begun)).failure;
    if (run.failure) return run;
  }
  failure.steps.assign(steps.data(), steps.data() + begun);
  failure.output = child.output();
  if (failure.evidence.empty()) {
    failure.evidence.push_back(
        log->state == RunLog::State::failed
            ? Evidence{{failure.signature(), "the subject crashed while the details were being read"}}
            : evidence_of(*child.ending(), failure.output, own_sandbox.hang_seconds));
  }
  blame_member(failure, log->is_finishing != 0);
  run.failure = std::move(failure);
  return run;
}

}  // namespace listcheck::detail
