#pragma once

#include <functional>
#include <listcheck/detail/subject.hpp>
#include <memory>

namespace listcheck::detail {

// A boundary between two instructions of the call that was surveyed last.
using InterruptPoint = std::uint32_t;
inline constexpr InterruptPoint kNoPoint = ~InterruptPoint{0};

// What came of an interrupted call.
struct Raced {
  Outcome interrupted, handler;
  bool answer_is_lost = false;  // it is read from the structure, which the handler has changed since
  std::string complaint;        // what the machine itself saw go wrong in either
};

// Tries interrupts on a stand-in, so that the subject itself never sees one.
class InterruptStage {
 public:
  virtual ~InterruptStage() = default;

  // It does not check `cycles` or `reuse`, which an interrupt may rightly upset.
  virtual Subject& stand_in() = 0;
  virtual bool walks() const = 0;
  virtual std::span<const std::uint32_t> runs() const = 0;
  // Whether only the handler calls it, so that it is never interrupted itself.
  virtual bool is_handlers_own(std::uint32_t operation) const = 0;
  // Whether the operation is handed `live` or `length`.
  virtual bool is_told_counts(std::uint32_t operation) const = 0;

  // The subject's present state becomes the one that everything below starts from.
  virtual void take_state() = 0;
  virtual void rewind() = 0;
  // How the stand-in now differs from that state, its stack and temporaries aside. Equal lists mean equal
  // memory.
  virtual void list_changes(std::vector<std::uint32_t>& changes) = 0;

  // Runs the call undisturbed. `look` is called where an interrupt can be taken and a field may have changed.
  virtual Outcome survey(const Call& call, const std::function<void(InterruptPoint)>& look) = 0;
  // Whether it returned with interrupts masked, though it must not.
  virtual bool wrongly_ended_masked() const = 0;
  // Those at which the interrupt's own pushes can do harm.
  virtual std::span<const InterruptPoint> exposed_points() const = 0;
  virtual InterruptPoint first_point() const = 0;
  // The next at which the last race's handler could bring about anything else.
  virtual InterruptPoint next_point(InterruptPoint point) const = 0;
  // Without a call of its own, the handler only saves and restores the registers.
  virtual Raced race(const Call& call, InterruptPoint point, const Call* handler) = 0;

  // The one that ran just before the point. For point 0 it is the first, and for kNoPoint the last.
  virtual Executed instruction_at(const Call& call, InterruptPoint point) = 0;
  // "an interrupt after 'stx head' at $C02A (add+17)".
  virtual std::string describe(InterruptPoint point) const = 0;
};

// A subject that can be interrupted. It is asked only if it watches `interrupt`.
class Interruptible {
 public:
  virtual std::unique_ptr<InterruptStage> interrupt_stage() = 0;

 protected:
  ~Interruptible() = default;
};

}  // namespace listcheck::detail
