// How a peer tells the benchmark's scripts what it did: in lines on standard error.
#pragma once

#include <cstdint>

namespace bench {

struct Score {
  void begin_step(int live) {
    length = length + 1;
    operations = operations + 1;
    live_sum += static_cast<std::uint64_t>(live);
  }

  // Signal handlers read the first three.
  volatile bool is_idle = false;  // the tool is at work, so no progress is no hang
  volatile std::uint64_t length = 0;
  volatile std::uint64_t operations = 0;
  std::uint64_t live_sum = 0;
};

extern Score score;

// "failed after N operations". Safe in a signal handler.
void report_failure();
// "ran N operations with M live on average".
void report_totals();
// Makes a crash, or a second of CPU time in one operation, a reported failure that ends the program.
void catch_crashes_and_hangs();
double cpu_seconds();

}  // namespace bench
