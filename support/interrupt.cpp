#include "support/interrupt.hpp"

#include <csignal>
#include <initializer_list>

#include "support/clock.hpp"

namespace listcheck::detail {
namespace {

// `timeout` signals both the process and its group, which is one request, not two.
constexpr double kSameRequestSeconds = 0.5;

volatile std::sig_atomic_t interrupted = 0;

void note_interrupt(int signal) {
  static double first_at = 0;
  if (interrupted == 0) first_at = now();
  interrupted = 1;
  if (now() - first_at < kSameRequestSeconds) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = note_interrupt;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

bool is_interrupted() { return interrupted != 0; }

}  // namespace listcheck::detail
