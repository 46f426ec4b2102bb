// Prints the nanoseconds of CPU time that a descriptor's subject takes for a reset and its first operation.
#include <fmt/core.h>

#include <ctime>

#include "machine/load.hpp"
#include "support/errors.hpp"

int main(int count, char** arguments) {
  using namespace listcheck::detail;
  constexpr int kRounds = 500'000;
  if (count != 2) return 2;
  try {
    const std::unique_ptr<Subject> subject = load_descriptor(arguments[1], arguments[1]);
    const std::clock_t start = std::clock();
    for (int round = 0; round < kRounds; ++round) {
      subject->reset();
      if (const Outcome outcome = subject->apply({}); outcome.failed || !outcome.broken.empty()) return 1;
    }
    fmt::print("{}\n", 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / kRounds);
  } catch (const InputError& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}
