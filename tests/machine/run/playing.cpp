#include "tests/machine/run/playing.hpp"

#include "models/trace_text.hpp"
#include "search/generate/generator.hpp"
#include "support/errors.hpp"

namespace listcheck::detail {
namespace {

Played result_of(const Checker& checker, PropertySet broken, std::size_t length) {
  return {broken, length, broken.empty() ? "" : checker.findings().front().message};
}

}  // namespace

FileSource files_of(const AssembledSubject& subject) {
  return [&subject](const std::string& path, std::size_t) {
    for (const AssembledFile& file : subject.files) {
      if (file.name == path) return std::string(file.bytes);
    }
    throw InputError(path, "is not bundled");
  };
}

std::unique_ptr<Subject> load_bundled(std::string_view name) {
  for (const AssembledSubject& subject : assembled_subjects()) {
    if (subject.name == name) return load_descriptor("subject.toml", std::string(name), files_of(subject));
  }
  return nullptr;
}

Played play(Checker& checker, std::string_view trace) {
  const Steps steps = parse_trace(trace, "test.trace", checker.subject().spec());
  PropertySet broken = checker.start();
  std::uint32_t length = 0;
  for (; broken.empty() && length < steps.size(); ++length)
    broken = checker.run(steps[length], length).broken;
  return result_of(checker, broken, length);
}

Searched search(Checker& checker, std::uint64_t operations) {
  Searched searched;
  searched.most_cycles.resize(checker.subject().spec().operations.size());
  Generator generator(checker);
  for (std::uint64_t case_index = 0, done = 0; done < operations; ++case_index) {
    PropertySet broken = checker.start();
    const std::uint32_t tries = generator.begin(draw_plan(1, case_index));
    std::uint32_t length = 0;
    for (std::uint32_t tried = 0; broken.empty() && tried < tries && done + length < operations; ++tried) {
      Step step;
      generator.next(step);
      const StepVerdict verdict = checker.run(step, length);
      if (verdict.skip != Skip::none) continue;
      ++length;
      broken = verdict.broken;
      searched.peak_live = std::max(searched.peak_live, checker.model().pool().live());
      std::uint32_t& most = searched.most_cycles[step.operation];
      most = std::max(most, checker.outcome().cycles);
    }
    done += length;
    searched.played = result_of(checker, broken, length);
    if (!broken.empty()) break;
  }
  return searched;
}

}  // namespace listcheck::detail
