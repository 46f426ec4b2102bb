// Takes interrupts on a second machine, which copies the subject's memory before each step.
//
// The second machine's baseline is the state before the step, so undoing a trial costs what the trial wrote.
#pragma once

#include <algorithm>

#include "machine/run/emulated_subject.hpp"
#include "machine/run/footprint.hpp"
#include "machine/run/timeline.hpp"

namespace listcheck::detail {

class Interrupter final : public InterruptStage, private CallRunner {
 public:
  // `original` must outlive this, and its descriptor have an [interrupt].
  explicit Interrupter(const Machine& original);

  Subject& stand_in() override { return stand_in_; }
  bool walks() const override { return interrupt_.walks; }
  std::span<const std::uint32_t> runs() const override { return interrupt_.runs; }
  bool is_handlers_own(std::uint32_t operation) const override {
    return std::ranges::count(interrupt_.handler_only, operation) != 0;
  }
  bool is_told_counts(std::uint32_t operation) const override { return is_told_counts_[operation]; }

  void take_state() override;
  void rewind() override;
  void list_changes(std::vector<std::uint32_t>& changes) override;

  Outcome survey(const Call& call, const Timeline::Look& look) override;
  bool wrongly_ended_masked() const override { return interrupt_.ends_enabled && was_masked_; }
  std::span<const InterruptPoint> exposed_points() const override { return timeline_.exposed_points(); }
  InterruptPoint first_point() const override { return first_open_from(0); }
  InterruptPoint next_point(InterruptPoint point) const override;
  Raced race(const Call& call, InterruptPoint point, const Call* handler) override;
  Executed instruction_at(const Call& call, InterruptPoint point) override;
  std::string describe(InterruptPoint point) const override;

 private:
  enum class Phase : std::uint8_t { plain, surveying, racing, handling };
  struct SavedCell {
    Physical address;
    Memory::Cell content;
  };

  void find_temporaries();
  Progress run_call() override;
  void take_interrupt(Location last);
  std::uint32_t push_registers(Location last);
  void run_handler(std::uint32_t stack_top);
  void save_memory();
  void put_back();
  void complain(const Outcome& outcome, std::string_view where);
  bool is_answer_lost(const Procedure& procedure) const;
  InterruptPoint first_open_from(InterruptPoint point) const;

  const Machine& original_;
  const Interrupt& interrupt_;
  EmulatedSubject stand_in_;
  Machine& machine_;
  Memory& memory_;
  Timeline timeline_;
  std::vector<bool> is_told_counts_;
  std::vector<bool> reads_memory_;      // by operation: its expressions do
  CellMap<bool> is_temporary_;          // no later operation depends on it
  std::vector<Physical> taken_;         // where the baseline may differ from the one after init
  std::vector<Physical> always_saved_;  // by the handler
  std::vector<Physical> mapper_cells_;
  bool always_saves_banks_ = false;
  std::uint32_t taken_ir_ = 0;

  Phase phase_ = Phase::plain;
  std::uint32_t calls_ = 0;  // of the operation under way
  bool was_masked_ = false;  // when the last of them returned

  // Of the last race.
  const Timeline::Moment* moment_ = nullptr;
  const Call* handler_ = nullptr;
  Raced raced_;
  std::vector<Number> saved_slots_;
  std::vector<SavedCell> saved_cells_;
  std::vector<SavedCell> saved_mapper_;
  bool saves_banks_ = false;
  std::uint32_t calls_of_handler_ = 0;
  Footprint footprint_;
};

}  // namespace listcheck::detail
