#include "bench/peers/score.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <string_view>

#include "support/clock.hpp"

// A sanitizer ends the program without a signal.
extern "C" void __asan_on_error() { bench::report_failure(); }
extern "C" void __ubsan_on_report() { bench::report_failure(); }

namespace bench {
namespace {

constexpr int kTicksPerSecond = 10;

void end_as_failed(int) {
  report_failure();
  ::_exit(1);
}

void look_for_progress(int signal) {
  static std::uint64_t seen = 0;
  static int idle_ticks = 0;
  idle_ticks = !score.is_idle && score.operations == seen ? idle_ticks + 1 : 0;
  seen = score.operations;
  if (idle_ticks == kTicksPerSecond) end_as_failed(signal);
}

}  // namespace

Score score;

void report_failure() {
  constexpr std::string_view kBefore = "failed after ", kAfter = " operations\n";
  char line[64];
  char* end = std::copy(kBefore.begin(), kBefore.end(), line);
  end = std::to_chars(end, end + 20, std::uint64_t{score.length}).ptr;
  end = std::copy(kAfter.begin(), kAfter.end(), end);
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, line, static_cast<std::size_t>(end - line));
}

void report_totals() {
  const auto operations = static_cast<double>(score.operations);
  std::fprintf(stderr, "ran %.0f operations with %.1f live on average\n", operations,
               static_cast<double>(score.live_sum) / std::max(operations, 1.0));
}

void catch_crashes_and_hangs() {
  for (const int signal : {SIGSEGV, SIGBUS}) std::signal(signal, end_as_failed);
  std::signal(SIGVTALRM, look_for_progress);
  const timeval tick{0, 1'000'000 / kTicksPerSecond};
  const itimerval timer{tick, tick};
  ::setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

double cpu_seconds() { return listcheck::detail::seconds_on(CLOCK_PROCESS_CPUTIME_ID); }

}  // namespace bench
