// Runs a descriptor's routines on its CPU, and judges what only a machine can: everything from `crash` to
// `uninitialised-read`, `register` and `cycles`.
#pragma once

#include <span>
#include <vector>

#include "machine/run/core.hpp"
#include "machine/run/noise_source.hpp"

namespace listcheck::detail {

inline constexpr std::uint32_t kMostCallCycles = 1'000'000;

class Machine;

// A byte that the code around the routines writes: for `set`, an argument, a payload, or a call's bank.
struct CallersWrite {
  BusWrite write;
  Location to;  // if to memory
  bool is_stacked = false;
  bool is_unmapped = false;  // it goes straight into a bank that the CPU does not see
};

// Sees every instruction. While one is attached, the machine runs an instruction at a time.
class Probe {
 public:
  // An operation, or init, is about to begin.
  virtual void starting(Machine&) {}
  // One of the descriptor's expressions is about to be worked out.
  virtual void evaluating(Machine&, const Expression&) {}
  virtual void filled_with_noise(Machine&) {}
  // Of a register or a flag.
  virtual void assigned(Machine&, const Assignment&) {}
  // Just before it is made.
  virtual void storing(Machine&, const CallersWrite&) {}
  // One of its routines is about to run. The registers are in their slots, and its inputs in memory.
  virtual void calling(Machine&, const Routine&) {}
  // At the boundary before the instruction at `pc`. Machine::core_state has the registers.
  virtual void before(Machine&, Location /*pc*/) {}
  virtual void after(Machine&, const Retired&) {}
  virtual void returned(Machine&) {}

 protected:
  ~Probe() = default;
};

// Runs each call in the machine's place, once that has entered it.
class CallRunner {
 public:
  virtual Progress run_call() = 0;

 protected:
  ~CallRunner() = default;
};

class Machine {
 public:
  // `descriptor` must outlive this. `watched` are the cells whose writes the log reports.
  Machine(const Descriptor& descriptor, std::vector<Physical> watched);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  // Loads the images as the descriptor now has them, runs [boot] and init, and takes that as the baseline.
  // Throws InputError where the descriptor is to blame.
  Outcome power_on();
  // Back to just after power_on, at the cost of what was written since.
  Outcome rewind();
  // The operation's variables must be in their slots. The registers are in theirs afterwards.
  Outcome perform(const Procedure& procedure, std::uint32_t noise);

  // As the code around the routines would, between operations.
  void store_as_caller(Location to, std::uint8_t byte);

  [[gnu::always_inline]] Number evaluate(const Expression& expression) {
    if (!probes_.empty()) [[unlikely]]
      notify_evaluating(expression);
    return expression(frame_);
  }

  void attach(Probe& probe) { probes_.push_back(&probe); }
  void detach(Probe& probe) { std::erase(probes_, &probe); }

  const Descriptor& descriptor() const { return descriptor_; }
  const Core& core() const { return core_; }
  const CoreState& core_state() const { return state_; }
  const Mainboard& board() const { return board_; }
  Mainboard& board() { return board_; }
  Memory& memory() { return board_.memory; }
  const Memory& memory() const { return board_.memory; }
  Number* slots() { return slots_.data(); }
  const Frame& frame() const { return frame_; }
  const Stub* stub_at(Location pc) const;
  // The one that the incidents are of.
  const Procedure& last_procedure() const { return *procedure_; }

 private:
  // It sets an operation aside for another.
  friend class Interrupter;

  // An assignment, before it is made.
  struct Evaluated {
    Number value = 0;
    std::uint16_t address = 0;
    Number bank = 0;
  };

  // power_on.cpp
  void place_stack(std::uint32_t top);
  void boot(const Boot& boot);
  void trap(BankedAddress place);
  void guard_unwritable();
  void check_calls(const Procedure& procedure) const;

  // caller.cpp
  void map_in(std::uint16_t address, Number bank);
  void write_as_caller(const Assignment& assignment, const Evaluated& evaluated, std::uint16_t stacked_at);
  void write_as_caller(BusWrite write, bool is_stacked = false);

  // no_return.cpp
  void judge_no_return(const Progress& progress, std::uint32_t limit);
  std::optional<Location> wild_return() const;

  [[gnu::noinline]] void notify_evaluating(const Expression& expression);
  bool take_step(const Routine& step, Outcome& outcome);
  bool store(const Routine& step, Outcome& outcome);
  bool call(const Routine& step, Outcome& outcome);
  void make_noise();
  void evaluate_all(std::span<const Assignment> assignments);
  void assign(std::span<const Assignment> assignments, std::uint16_t stacked_at);
  void enter(std::uint16_t address, std::uint16_t stacked_bytes);
  void remember_olds();
  Progress execute(std::uint32_t limit);
  bool has_arrived(std::uint16_t pc) const {
    return pc == return_address_ || (until_ && until_->is_at(board_.memory.at(pc)));
  }
  Progress step_probed(std::uint16_t pc);
  Progress run_probed(std::uint16_t pc, std::uint32_t budget);
  Progress run_stub(const Stub& stub, Location pc);
  void check_return(const Routine& step, Location last);
  void note_moved_bank(Location last);

  const Descriptor& descriptor_;
  const Core& core_;
  const bool is_6502_;
  std::vector<Physical> watched_;
  std::vector<const Stub*> stubs_;  // by address
  std::vector<Probe*> probes_;
  CallRunner* call_runner_ = nullptr;

  std::vector<Number> slots_;
  Frame frame_;
  CoreState state_;
  std::uint16_t return_address_ = 0;  // where a call ends: an address of the stack, so never one of code
  std::optional<BankedAddress> until_;
  bool is_booting_ = false;

  // Of the operation under way.
  const Procedure* procedure_;
  NoiseSource noise_{0};
  bool is_first_call_ = true;
  Number own_list_ = 0, own_node_ = 0;  // the variables that `each` borrows
  std::vector<Evaluated> evaluated_;
  FixedSlots at_entry_{};
  Shown shown_at_entry_{};
  std::vector<BusWrite> selection_;

  Outcome outcome_of_init_;
  Incidents incidents_of_init_;
  std::vector<Number> slots_of_init_;
  std::uint32_t ir_of_init_ = 0;

  Mainboard board_;
};

}  // namespace listcheck::detail
