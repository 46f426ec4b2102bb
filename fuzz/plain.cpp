#include "fuzz/plain.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "fuzz/engine/libfuzzer.hpp"
#include "fuzz/engine/trial.hpp"
#include "fuzz/input.hpp"
#include "fuzz/shared.hpp"
#include "report/text/result_text.hpp"

namespace listcheck::detail {
namespace {

class PlainTarget final : public FuzzTarget {
 public:
  PlainTarget(Subject& subject, Feedback& feedback)
      : FuzzTarget(subject.spec(), feedback),
        subject_(subject.spec()),
        feedback_(feedback),
        // Here a crash from reading a free node could not be told from the subject's own.
        trial_(subject, subject_.native ? Reading::careful : Reading::bulk, *log_, feedback, *detours_,
               traits_, *footprints_) {}

  void test(std::string_view input) override {
    if (!trial_.run(steps_of(input, subject_), false)) {
      Failure failure{.broken = log_->broken, .steps = applied_steps(*log_, subject_)};
      for (const Finding& finding : trial_.findings()) failure.evidence.push_back({finding});
      fmt::print(stderr, "{}", failure_text(failure, subject_, {}));
      std::abort();
    }
    for (const Feature feature : feedback_.features()) publish(feature);
  }

 private:
  const SubjectSpec& subject_;
  Feedback& feedback_;
  SharedRunLog log_ = make_run_log();
  Shared<Detours> detours_;
  Shared<Footprints> footprints_;
  Detours::Traits traits_{};
  Trial trial_;
};

}  // namespace

int run_plain_fuzzer(Subject& subject, std::vector<std::string> arguments) {
  const Shared<Feedback> feedback;
  // libFuzzer's own limit is twenty minutes.
  arguments.insert(arguments.begin() + 1, "-timeout=10");
  return PlainTarget(subject, *feedback).drive(std::move(arguments));
}

}  // namespace listcheck::detail
