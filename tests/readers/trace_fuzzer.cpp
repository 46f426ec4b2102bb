// Any text is an InputError, or a trace that reads back the same once written. The last byte picks the
// subject.
#include <cstdlib>

#include "models/trace_text.hpp"
#include "support/errors.hpp"
#include "tests/helpers/operations.hpp"

using namespace listcheck::detail;

namespace {

SubjectSpec subject_of(unsigned choice) {
  SubjectSpec subject{.model = static_cast<ModelKind>(choice % 3), .capacity = 5, .lists = 3};
  subject.free = (choice & 0x10) != 0 ? FreeKind::caller : FreeKind::list;
  subject.takes_noise = true;
  subject.start = (choice & 0x20) != 0 ? listcheck::Start::adopt : listcheck::Start::empty;
  return with_every_operation(subject);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const SubjectSpec subject = subject_of(data[size - 1]);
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
