// Any text is an InputError, or a trace that reads back the same once written. The last byte picks the
// subject.
#include <cstdlib>
#include <listcheck/detail/actions.hpp>

#include "models/trace_text.hpp"
#include "support/errors.hpp"

using namespace listcheck::detail;

namespace {

Description subject_of(unsigned choice) {
  Description subject{.model = static_cast<ModelKind>(choice % 3), .capacity = 5, .lists = 3};
  subject.free = (choice & 0x10) != 0 ? FreeKind::caller : FreeKind::list;
  subject.takes_noise = true;
  for (std::size_t i = 0; i < kActionCount; ++i) {
    if (kActions[i].model == subject.model) {
      subject.operations.push_back({std::string(kActions[i].name), static_cast<Action>(i)});
    }
  }
  return subject;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const Description subject = subject_of(data[size - 1]);
  Steps steps;
  try {
    steps = parse_trace({reinterpret_cast<const char*>(data), size - 1}, "a.trace", subject);
  } catch (const InputError&) {
    return 0;
  }
  // Writing out a long `repeat` would take most of the fuzzer's time.
  steps.resize(std::min<std::size_t>(steps.size(), 1000));
  if (parse_trace(format_trace(steps, subject), "b.trace", subject) != steps) std::abort();
  return 0;
}
