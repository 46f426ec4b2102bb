#include "search/contain/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "search/contain/signals.hpp"
#include "support/clock.hpp"
#include "support/errors.hpp"
#include "support/streams.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostOutputKept = 64 * 1024;
constexpr double kSecondsToEnd = 30;

// These two are only set in a child.
bool dies_quietly = false;
RunLog* own_log = nullptr;

[[noreturn]] void fail(const char* what) {
  throw SystemError(std::string(what) + ": " + std::strerror(errno));
}

double tick_for(double hang_seconds) { return std::clamp(hang_seconds / 8, 0.002, 0.025); }

// As on a lock that nobody will release, or stopped by a signal. Waiting for a CPU, a disk or a debugger is
// not sleep.
bool is_asleep(pid_t id) {
  std::string status;
  std::getline(std::ifstream("/proc/" + std::to_string(id) + "/stat"), status);
  const std::size_t name_end = status.rfind(')');
  return name_end != std::string::npos &&
         (status.compare(name_end, 3, ") S") == 0 || status.compare(name_end, 3, ") T") == 0);
}

int stopping_signal(pid_t id) {
  siginfo_t stop{};
  ::waitid(P_PID, static_cast<id_t>(id), &stop, WSTOPPED | WNOHANG | WNOWAIT);
  return stop.si_pid == id ? stop.si_status : 0;
}

}  // namespace

// Symbolising a report takes a tenth of a second or more. Only the last of hundreds is shown, and the wait
// for that one is no hang.
extern "C" void __asan_on_error() {
  if (dies_quietly) ::_exit(1);
  if (own_log != nullptr) own_log->is_dying = 1;
}

Child::Child(RunLog& log, double hang_seconds, Output output, const std::function<void(Channel&)>& body)
    : log_(log), hang_seconds_(hang_seconds) {
  reserve_closed_streams();
  int sockets[2];
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) fail("cannot connect to a child");
  channel_ = Channel(FileDescriptor(sockets[0]));
  Channel far_end{FileDescriptor(sockets[1])};
  if (output == Output::kept) output_ = FileDescriptor(::memfd_create("output", MFD_CLOEXEC));
  // Inherited as ignored, it would make every exit status vanish.
  struct sigaction on_child {};
  if (::sigaction(SIGCHLD, nullptr, &on_child) == 0 && on_child.sa_handler == SIG_IGN)
    std::signal(SIGCHLD, SIG_DFL);

  log.is_dying = 0;
  log.probe.is_running = 0;
  std::fflush(nullptr);
  const pid_t parent = ::getpid();
  id_ = fork_apart();
  if (id_ < 0) fail("cannot start a child");
  if (id_ == 0) become_child(parent, output, std::move(far_end), body);
}

void Child::become_child(pid_t parent, Output output, Channel channel,
                         const std::function<void(Channel&)>& body) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(0);
  channel_ = Channel();
  // A core dump of each of a hundred crashes would take minutes. 1 also stops one that is piped to a program.
  rlimit core{};
  ::getrlimit(RLIMIT_CORE, &core);
  core.rlim_cur = std::min<rlim_t>(core.rlim_max, 1);
  ::setrlimit(RLIMIT_CORE, &core);

  const int nothing = ::open("/dev/null", O_RDWR);
  ::dup2(nothing, STDIN_FILENO);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) ::dup2(output_ ? output_.get() : nothing, stream);
  own_log = &log_;
  keep_own_code_note_in(log_.own_code);
  dies_quietly = output == Output::discarded;
  if (!dies_quietly) std::setvbuf(stdout, nullptr, _IONBF, 0);
  // A subject's exit() must not run the parent's clean-up.
  ::on_exit([](int status, void*) { ::_exit(status); }, nullptr);

  // An exception that leaves the subject is a crash, and the runtime prints what it was.
  [&]() noexcept { body(channel); }();
  ::_exit(0);
}

Child::~Child() {
  if (!ending_) kill();
}

void Child::kill() {
  // Its group has whatever the subject has forked, but the subject may have left it.
  for (const pid_t whom : {-id_, id_}) ::kill(whom, SIGKILL);
  reap(true);
}

void Child::send(std::string_view message) {
  // It was asleep for want of work.
  progress_ = ~std::uint64_t{0};
  channel_.send(message);
}

std::optional<std::string> Child::receive() {
  Child* const self[] = {this};
  std::optional<std::string> message = channel_.take_message();
  while (!message && !ending_) {
    wait_for_any(self);
    message = channel_.take_message();
  }
  return message;
}

const Ending& Child::finish() {
  while (receive()) continue;
  return *ending_;
}

void Child::wait_for_any(std::span<Child* const> children) {
  std::vector<pollfd> sockets;
  double tick = 1;
  for (const Child* child : children) {
    if (child->ending_) return;
    sockets.push_back({child->is_connected_ ? child->channel_.socket_.get() : -1, POLLIN, 0});
    // The line closes a moment before the exit status is there.
    tick = std::min(tick, child->is_connected_ ? tick_for(child->hang_seconds_) : 0.0001);
  }
  const timespec timeout{0, static_cast<long>(tick * 0.999e9)};
  ::ppoll(sockets.data(), sockets.size(), &timeout, nullptr);
  for (Child* child : children) child->attend();
}

void Child::attend() {
  const std::size_t before = channel_.unread_.size();
  if (is_connected_) is_connected_ = channel_.read_more(false);
  if (channel_.unread_.size() != before) {
    slept_ = 0;
    return;
  }
  reap(false);
  if (!ending_) return watch();
  // Its last words may have come in between.
  for (std::size_t held = before + 1; is_connected_ && held != channel_.unread_.size();) {
    held = channel_.unread_.size();
    is_connected_ = channel_.read_more(false);
  }
}

void Child::watch() {
  const double moment = now();
  const double since_last = moment - last_watch_;
  if (since_last < tick_for(hang_seconds_) / 2) return;
  last_watch_ = moment;

  clockid_t clock{};
  if (::clock_getcpuclockid(id_, &clock) != 0) return;
  const double cpu = seconds_on(clock);
  const std::uint64_t progress = log_.pulse << 32 ^ log_.length;
  if (progress != progress_) {
    progress_ = progress;
    cpu_at_progress_ = cpu;
    slept_ = 0;
    return;
  }
  // At most one tick: the parent may have been stopped itself.
  if (is_asleep(id_)) slept_ += std::min(since_last, tick_for(hang_seconds_));
  // Giving back the memory of a subject that leaked takes a while too.
  const bool is_leaving = log_.state == RunLog::State::finished || log_.state == RunLog::State::tired;
  const double grace = is_leaving || (output_ && log_.is_dying != 0) ? kSecondsToEnd : 0;
  if (cpu - cpu_at_progress_ + slept_ < hang_seconds_ + grace) return;
  const int signal = stopping_signal(id_);
  kill();
  ending_ = Ending{Ending::Kind::hung, signal};
}

void Child::reap(bool may_wait) {
  int status = 0;
  pid_t reaped = 0;
  do {
    reaped = ::waitpid(id_, &status, may_wait ? 0 : WNOHANG);
  } while (reaped < 0 && errno == EINTR);
  if (reaped == 0) return;
  forget_child(id_);
  ending_ = WIFSIGNALED(status) ? Ending{Ending::Kind::signalled, WTERMSIG(status)}
                                : Ending{Ending::Kind::exited, WEXITSTATUS(status)};
}

std::string Child::output() const {
  const off_t size = output_ ? ::lseek(output_.get(), 0, SEEK_END) : 0;
  std::string text(std::min(static_cast<std::size_t>(std::max<off_t>(size, 0)), kMostOutputKept), '\0');
  const ssize_t count =
      ::pread(output_.get(), text.data(), text.size(), size - static_cast<off_t>(text.size()));
  text.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  return text;
}

}  // namespace listcheck::detail
