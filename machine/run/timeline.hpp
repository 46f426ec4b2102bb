// The instruction boundaries of one operation, and what an interrupt at each could meet.
#pragma once

#include <functional>

#include "machine/run/machine.hpp"
#include "props/capabilities/interruptible.hpp"

namespace listcheck::detail {

// What an interrupt and its handler push to save the return address and the registers.
constexpr std::uint16_t saved_bytes(Cpu cpu) { return is_6502(cpu) ? 6 : cpu == Cpu::sm83 ? 10 : 14; }

// The address of the nth byte that is pushed from here, counting from 1.
constexpr std::uint16_t pushed_at(Cpu cpu, std::uint16_t sp, std::uint16_t nth) {
  return is_6502(cpu) ? 0x100 | ((sp + 1 - nth) & 0xFF) : sp - nth;
}

class Timeline final : public Probe {
 public:
  using Look = std::function<void(InterruptPoint)>;

  struct Moment {
    std::uint32_t call = 0;    // of the operation's, from 0
    std::uint32_t cycles = 0;  // into that call
    Location pc;
    bool is_open = false;  // an interrupt can be taken
    bool is_fresh = true;  // a call begins, or the stack is deeper than it has been
    Retired last;          // the instruction before it
  };

  explicit Timeline(bool ignores_mask) : ignores_mask_(ignores_mask), exposed_at_(kNoPoint) {}

  // `look` must last while the operation runs.
  void report_to(const Look& look) { look_ = &look; }
  void starting(Machine& machine) override;
  void begin_call(std::uint32_t call);
  void before(Machine& machine, Location pc) override;
  void after(Machine& machine, const Retired& retired) override;

  const std::vector<Moment>& moments() const { return moments_; }
  std::span<const InterruptPoint> exposed_points() const { return exposed_points_; }

 private:
  void expose_stack(const Machine& machine, InterruptPoint point);
  void note_exposed(InterruptPoint point);

  bool ignores_mask_;
  const Look* look_ = nullptr;
  std::vector<Moment> moments_;
  Moment next_;
  std::uint16_t sp_ = 0;
  std::uint16_t lowest_sp_ = 0;  // at an open moment of this call
  // Since the last open moment.
  bool fields_changed_ = false;
  bool stack_changed_ = false;

  // By cell: the last point at which an interrupt would overwrite what the byte now holds.
  CellMap<InterruptPoint> exposed_at_;
  std::vector<Physical> exposed_addresses_;
  std::vector<InterruptPoint> exposed_points_;
  bool fields_roam_ = false;
};

}  // namespace listcheck::detail
