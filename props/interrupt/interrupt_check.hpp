#pragma once

#include "props/capabilities/interruptible.hpp"
#include "props/interrupt/handler_calls.hpp"
#include "props/interrupt/order_judge.hpp"

namespace listcheck::detail {

// The interrupt under which a step failed.
struct Interruption {
  InterruptPoint point = kNoPoint;  // none where the fault is that the call ends masked
  bool is_walk = false;
  std::optional<Call> handler;  // without a walk or a call, the handler only saves the registers
};

// The property `interrupt`: takes a step that held, and tries it again with an interrupt at each point.
class InterruptCheck {
 public:
  // `reference` is the checker's, and follows the subject.
  InterruptCheck(Interruptible& subject, const Reference& reference);

  void begin_trace(bool is_after_init);
  void before_step();
  // What went wrong, or nothing. `answer` is the node that the call made, named, popped or found.
  std::string after_step(const InvokedOperation& step, Slot answer);

  // For a report, after a step that went wrong. The stage still starts from the state before that step.
  const Interruption& blamed() const { return blamed_; }
  InterruptStage& stage() const { return *stage_; }
  std::string call_text(const Call& call) const;

 private:
  // The memory and the answers after a run.
  using Result = std::vector<std::uint32_t>;

  std::string try_every_point(const InvokedOperation& step, Slot answer);
  std::string walk_lists();
  std::string walk_contents();
  std::string advice_on(const Call& interrupted, const Call& handler) const;
  std::string list_text(std::span<const Slot> nodes) const;
  std::string try_pushes(const InvokedOperation& step, const Outcome& undisturbed);
  std::string try_handler(const InvokedOperation& step, const HandlerCall& handler);
  std::optional<std::array<Racer, 2>> run_in_turn(const InvokedOperation& first,
                                                  const InvokedOperation& second);
  bool holds_in_turn(const InvokedOperation& first, const InvokedOperation& second);
  std::string misfit(const Racer& interrupted, const Racer& handler, InterruptPoint point);
  // Says whether the stand-in's result is one that it had not shown yet, and remembers it.
  bool is_new_result(const Racer& interrupted, const Racer* handler);

  const Reference& reference_;
  std::unique_ptr<InterruptStage> stage_;
  Subject& stand_in_;
  const SubjectSpec& spec_;
  Model before_;
  OrderJudge judge_;
  ChainReader chains_;
  HandlerCalls handler_calls_;
  Interruption blamed_;
  // Calls from init on that have held. The shrinker's traces mostly begin alike, and need not be raced again.
  std::vector<Call> known_beginning_;
  std::size_t place_ = 0;
  std::vector<Result> results_;
  std::size_t result_count_ = 0;  // the rest are kept for their storage
};

}  // namespace listcheck::detail
