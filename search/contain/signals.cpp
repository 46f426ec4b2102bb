#include "search/contain/signals.hpp"

#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

namespace listcheck::detail {
namespace {

using Handler = void (*)(int);

// 0 is a vacancy. Any further children run on through Ctrl-Z, which does no harm.
std::array<std::atomic<pid_t>, 1024> children;
bool is_child = false;

void replace_child(pid_t old, pid_t id) {
  for (std::atomic<pid_t>& place : children) {
    if (pid_t expected = old; place.compare_exchange_strong(expected, id)) return;
  }
}

void signal_children(int signal) {
  for (const pid_t id : children) {
    if (id != 0) ::kill(-id, signal);
  }
}

Handler handler_of(int signal) {
  struct sigaction action {};
  return ::sigaction(signal, nullptr, &action) == 0 ? action.sa_handler : SIG_ERR;
}

// From a handler that has SA_NODEFER.
void take_default_action(int signal) {
  struct sigaction usual {};
  struct sigaction ours {};
  ::sigaction(signal, &usual, &ours);
  std::raise(signal);
  ::sigaction(signal, &ours, nullptr);
}

void stop_with_children(int signal) {
  const int error = errno;
  signal_children(SIGSTOP);
  take_default_action(signal);
  signal_children(SIGCONT);
  errno = error;
}

// pkill and service managers signal each process, and the parent decides what that means.
void end_unless_from_outside(int signal, siginfo_t* cause, void*) {
  const int error = errno;
  const bool is_sent = cause->si_code == SI_USER || cause->si_code == SI_QUEUE;
  // A sender in an outer PID namespace shows as 0.
  if (!is_sent || (cause->si_pid != 0 && ::getpgid(cause->si_pid) == ::getpgrp()))
    take_default_action(signal);
  errno = error;
}

void share_stops() {
  if (handler_of(SIGTSTP) != SIG_DFL) return;
  struct sigaction action {};
  action.sa_handler = stop_with_children;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  ::sigaction(SIGTSTP, &action, nullptr);
}

// Other handlers stay: they are the sanitizers', or the subject's own.
void restore_defaults() {
  // Under the user's limit on files, a child that prints would get SIGXFSZ through no fault of the subject.
  rlimit files{};
  const bool limits_files = ::getrlimit(RLIMIT_FSIZE, &files) == 0 && files.rlim_cur != RLIM_INFINITY;
  for (int signal = 1; signal < NSIG; ++signal) {
    const Handler handler = handler_of(signal);
    if (signal == SIGXFSZ && limits_files) continue;
    if (handler == SIG_IGN || handler == stop_with_children || signal == SIGPIPE)
      std::signal(signal, SIG_DFL);
  }
  struct sigaction action {};
  action.sa_sigaction = end_unless_from_outside;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER;
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

}  // namespace

pid_t fork_apart() {
  share_stops();
  sigset_t all, mask;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &mask);
  const pid_t id = ::fork();
  const int error = errno;
  // On both sides, since either may run first.
  if (id >= 0) ::setpgid(id, id);
  if (id > 0) replace_child(0, id);
  if (id == 0) {
    is_child = true;
    for (std::atomic<pid_t>& place : children) {
      if (place != 0) place = 0;
    }
    // What came before it left the group was meant for the parent.
    for (const timespec no_wait{}; ::sigtimedwait(&all, nullptr, &no_wait) > 0;) continue;
    restore_defaults();
    ::sigemptyset(&mask);
  }
  ::pthread_sigmask(SIG_SETMASK, &mask, nullptr);
  errno = error;
  return id;
}

void forget_child(pid_t id) { replace_child(id, 0); }

bool is_alarm_due() {
  itimerval timer{};
  if (!is_child || ::getitimer(ITIMER_REAL, &timer) != 0) return false;
  return timer.it_value.tv_sec == 0 && timer.it_value.tv_usec != 0 && handler_of(SIGALRM) == SIG_DFL;
}

void cancel_alarm() { ::alarm(0); }

void raise_due_alarm() {
  if (is_alarm_due()) std::raise(SIGALRM);
}

}  // namespace listcheck::detail
