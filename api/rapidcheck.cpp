#include <listcheck/rapidcheck.hpp>

#include "api/verdict.hpp"
#include "models/trace_text.hpp"
#include "search/generate/plan_gen.hpp"
#include "search/random_case.hpp"
#include "search/shrink/edits.hpp"
#include "search/shrink/shrink.hpp"

namespace listcheck::detail {
namespace {

// A user's property is opaque, so RapidCheck has to try the candidates itself: first what our shrinker makes
// of a failure that it can see too, then runs of steps deleted, then runs of steps made plain.
class Candidates {
 public:
  Candidates(std::shared_ptr<Subject> subject, Steps steps)
      : subject_(std::move(subject)), steps_(std::move(steps)), run_(steps_.size()) {}

  rc::Maybe<Steps> operator()() {
    if (!std::exchange(has_asked_shrinker_, true)) {
      Sandbox sandbox(*subject_);
      const std::optional<Catch> shrunk = shrink(sandbox, steps_);
      if (shrunk && is_simpler(shrunk->steps, steps_, subject_->spec())) return shrunk->steps;
    }
    while (run_ != 0) {
      Steps candidate = edited();
      advance();
      if (is_simpler(candidate, steps_, subject_->spec())) return candidate;
    }
    return rc::Nothing;
  }

 private:
  enum class Edit : std::uint8_t { remove, first_list, zero, halve, lower };

  Steps edited() const {
    const std::size_t end = steps_.size() - from_back_;
    Steps steps = steps_;
    std::vector<bool> deleted(steps.size());
    for (std::size_t index = end - std::min(end, run_); index < end; ++index) {
      Step& step = steps[index];
      deleted[index] = edit_ == Edit::remove;
      for (const Parameter& parameter : subject_->spec().operations[step.operation].parameters) {
        Word& word = step[parameter];
        if (edit_ == Edit::first_list && parameter.kind == ParameterKind::list && word != kOwnList) word = 0;
        if (edit_ >= Edit::zero && parameter.is_numeric() && word != 0)
          word = edit_ == Edit::zero ? 0 : edit_ == Edit::halve ? word / 2 : word - 1;
      }
    }
    return without(steps, std::move(deleted), subject_->spec());
  }

  void advance() {
    if ((from_back_ += run_) < steps_.size()) return;
    from_back_ = 0;
    run_ = run_ == 1 ? 0 : (run_ + 1) / 2;
    if (run_ != 0 || edit_ == Edit::lower) return;
    edit_ = static_cast<Edit>(static_cast<int>(edit_) + 1);
    run_ = steps_.size();
  }

  std::shared_ptr<Subject> subject_;
  Steps steps_;
  bool has_asked_shrinker_ = false;
  Edit edit_ = Edit::remove;
  std::size_t run_;
  std::size_t from_back_ = 0;
};

}  // namespace

rc::Gen<Trace> traces_of(std::shared_ptr<Subject> subject) {
  return [subject](const rc::Random& random, int size) {
    Sandbox sandbox(*subject);
    Steps steps = trace_of(sandbox, plans()(random, size).value());
    const auto shrinks = [subject](const Steps& larger) { return rc::makeSeq<Candidates>(subject, larger); };
    return rc::shrinkable::map(rc::shrinkable::shrinkRecur(std::move(steps), shrinks),
                               [subject](const Steps& some) {
                                 return Trace{format_trace(some, subject->spec()), some.size()};
                               });
  };
}

Verdict play_subject(Subject& subject, std::string_view trace, const std::function<void()>& after_step) {
  const Steps steps = parse_trace(trace, "trace", subject.spec());
  const SharedRunLog log = make_run_log();
  Runner runner(subject, Reading::careful, *log);
  bool holds = runner.start();
  for (std::size_t index = 0; holds && index <= steps.size(); ++index) {
    after_step();
    holds = index == steps.size() || runner.run(steps[index]).broken.empty();
  }
  Result result{.tally = log->tally};
  if (!holds) {
    Failure& failure = result.failures.emplace_back(Failure{log->broken, log->trace(subject.spec())});
    for (const Finding& finding : runner.checker().findings()) failure.evidence.push_back({finding});
  }
  return verdict_of(result, subject.spec());
}

}  // namespace listcheck::detail
