// A descriptor's program as a Subject.
#pragma once

#include "machine/run/emulated_arena.hpp"
#include "machine/run/fields.hpp"
#include "machine/run/machine.hpp"
#include "machine/run/payloads.hpp"
#include "machine/run/recorder.hpp"
#include "machine/run/stack_use.hpp"
#include "machine/run/tracker.hpp"
#include "props/capabilities/correctable.hpp"
#include "props/capabilities/cycle_limits.hpp"
#include "props/capabilities/interruptible.hpp"
#include "props/capabilities/mutable.hpp"
#include "props/capabilities/noise.hpp"
#include "props/capabilities/snapshots.hpp"

namespace listcheck::detail {

class EmulatedSubject final : public Subject,
                              public Restorable,
                              public Noisy,
                              public Correctable,
                              public CycleLimits,
                              public Coverage,
                              public Interruptible,
                              public HasArena,
                              public Mutable {
 public:
  // Runs the start-up code and init. Throws InputError.
  explicit EmulatedSubject(Descriptor descriptor);

  // Tries init with several contents in the registers, and keeps to the one that is hardest on it.
  void choose_init_noise();
  // Then tries it under every value of those that it reads, and keeps to one that breaks it.
  void cover_init_noise();
  // Adds an assumption if the structure only holds after init because unwritten RAM reads as 0 here.
  void note_unwritten_fields();

  Machine& machine() { return machine_; }
  ArenaMemory& arena_memory() override { return *arena_; }
  std::unique_ptr<InterruptStage> interrupt_stage() override;
  MutantList list_mutants(const std::function<void(Subject&)>& exercise) const override;
  std::unique_ptr<Subject> make_mutant(const Mutant& mutant) const override;

  void leave_out(std::span<const std::size_t> operations, const std::string& assumption) override;
  std::vector<Correction> corrections_of_operation(std::uint32_t operation) override;
  std::vector<Correction> corrections_of_field(Field field, std::uint32_t index) override;

  Outcome reset() override;
  bool admits(const Call& call) override;
  Outcome apply(const Call& call) override;

  Word read(Field field, std::uint32_t index) override;
  void observe(View& view) override;
  std::uint32_t bucket(Word key) override;
  void fill_payload(Slot slot) override { payloads_->fill(slot); }
  bool payloads_hold(const Census& census) override;
  bool assertions_hold(const Call* call, bool refused, const Census& census) override;

  void record(bool on) override;
  std::string explain(Property property) override;
  std::optional<Executed> culprit(Property property) override;
  std::optional<Executed> last_writer(Field field, std::uint32_t index, std::span<const Word> right) override;
  std::string wrong_part(Field field, std::uint32_t index, std::span<const Word> right) override;
  std::string place_of(Field field, std::uint32_t index) override;
  std::vector<Executed> executed() override;

  std::unique_ptr<Snapshots> snapshots(Extent extent) override;
  std::unique_ptr<NoiseTracer> trace_noise(const Places& followed) override;
  std::string name_of_place(std::uint32_t place) const override;
  std::string_view cycle_unit() const override;
  void impose_limits(const Limits& limits) override;
  void restore_limits() override;
  void watch(CodeWatcher& watcher, Footprints& footprints) override;
  std::vector<SurveyedRoutine> survey(const Footprints& footprints) override;

 private:
  // An invariant holds for every list if it names one, and likewise for every live node, position, slot or
  // block.
  struct Invariant {
    const Formula* condition = nullptr;
    bool by_list = false;
    bool by_node = false;
  };

  std::string stack_advice() const;
  void set_variables(const Call& call);
  Number bucket_of(Word key);
  void check_buckets();
  bool holds(std::string_view key, const Formula& condition);
  WrongBytes bytes_of_false_condition() const;
  bool all_hold(std::string_view key, std::span<const Formula> conditions);
  bool promises_hold(const Call& call, bool refused, const Census& census);
  bool holds_without_nodes(const Invariant& invariant, const Census& census);
  Number length_of(std::uint32_t list, const Census& census) const;
  bool invariant_holds(const Invariant& invariant, const Census& census);

  Descriptor descriptor_;
  Fields fields_;
  Machine machine_;
  Recorder recorder_{descriptor_};
  std::optional<Payloads> payloads_;
  std::optional<EmulatedArena> arena_;
  std::string damaged_node_;
  std::optional<Tracker> tracker_;
  std::vector<StackUse> default_stacks_;  // watched while recording
  Places noise_of_init_;
  std::vector<Invariant> invariants_;
  std::vector<std::optional<Expression>> own_limits_;  // while others are imposed
  FixedSlots bucket_slots_{};
  const View* fresh_view_ = nullptr;  // the one that the memory's log is relative to
  bool is_recording_ = false;
  bool said_failed_ = false;
  const Formula* false_condition_ = nullptr;
  std::string_view false_key_;
};

}  // namespace listcheck::detail
