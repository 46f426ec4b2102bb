#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "search/contain/channel.hpp"
#include "search/contain/run_log.hpp"

namespace listcheck::detail {

// How a child ended.
struct Ending {
  enum class Kind : std::uint8_t { exited, signalled, hung };
  Kind kind = Kind::exited;
  int code = 0;  // the exit status or signal; of a hang, the signal that stopped it, if one did

  // As a failure of the subject.
  Property property() const { return kind == Kind::hung ? Property::termination : Property::crash; }
};

// A forked process that runs a subject, and the watchdog over it. It never outlives its parent, or this
// object.
class Child {
 public:
  enum class Output : std::uint8_t { discarded, kept };

  // `hang_seconds` is how much CPU time, or sleep, may pass while the log shows no progress.
  Child(RunLog& log, double hang_seconds, Output output, const std::function<void(Channel&)>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  void send(std::string_view message);
  // Waits for the next message. Nothing once the child has ended.
  std::optional<std::string> receive();

  // One that has come already.
  std::optional<std::string> take_message() { return channel_.take_message(); }
  // Waits for its end, and ignores its messages.
  const Ending& finish();

  // Waits a little, or until one of them has news. Then ask each for its ending.
  static void wait_for_any(std::span<Child* const> children);
  const std::optional<Ending>& ending() const { return ending_; }

  // The end of what it wrote to standard output and standard error.
  std::string output() const;

 private:
  [[noreturn]] void become_child(pid_t parent, Output output, Channel channel,
                                 const std::function<void(Channel&)>& body);
  void attend();
  void watch();
  void reap(bool may_wait);
  void kill();

  RunLog& log_;
  double hang_seconds_;
  pid_t id_ = -1;
  Channel channel_;
  FileDescriptor output_;
  std::optional<Ending> ending_;
  bool is_connected_ = true;

  std::uint64_t progress_ = ~std::uint64_t{0};
  double cpu_at_progress_ = 0;
  double slept_ = 0;
  double last_watch_ = 0;
};

}  // namespace listcheck::detail
