// Traces noise by taint: each flag, register and byte written carries the set of inputs that it came from.
// An input is read once its taint steers an instruction or reaches one of the descriptor's expressions, so a
// register that is only saved and restored is not.
#pragma once

#include "machine/run/dataflow.hpp"
#include "machine/run/machine.hpp"
#include "props/capabilities/noise.hpp"

namespace listcheck::detail {

std::string name_of_noise_place(const Descriptor& descriptor, std::uint32_t place);

class TaintTracer final : public NoiseTracer, public Probe {
 public:
  // `from_init` are the places where init leaves noise.
  TaintTracer(Machine& machine, Places followed, Places from_init);

  void begin_step() override;
  std::vector<NoiseInput> end_step() override;
  void note_untried(std::span<const NoiseInput> inputs) override;
  NoiseNotes take_notes() override;
  std::uint32_t value_of(NoiseInput input, std::uint32_t noise) const override;

  std::string names_of(std::span<const NoiseInput> inputs) const;

  void starting(Machine& machine) override;
  void evaluating(Machine& machine, const Expression& expression) override;
  void filled_with_noise(Machine& machine) override;
  void assigned(Machine& machine, const Assignment& assignment) override;
  void storing(Machine& machine, const CallersWrite& write) override;
  void calling(Machine& machine, const Routine& step) override;
  void before(Machine& machine, Location pc) override;
  void after(Machine& machine, const Retired& retired) override;
  void returned(Machine& machine) override;

 private:
  // A bit for each part and each call that it came from; or else the index of some saved flags.
  using Taint = std::uint64_t;

  struct Cell {
    Taint taint = 0;
    std::uint64_t step : 62 = 0;  // that last wrote it
    std::uint64_t is_pushed : 1 = 0;
    std::uint64_t was_read : 1 = 0;
  };

  Taint noise_in(unsigned part) const;
  Taint sources_of(Taint taint) const;
  Taint result_of(const Dataflow::Result& result);
  operand::Set parts_in(std::uint32_t slot, Number bits) const;
  Taint taint_of(unsigned each) const { return (tainted_ & operand::only(each)) != 0 ? taints_[each] : 0; }
  void set(unsigned each, Taint taint);
  Taint load(Physical place);
  void store(Location place, Taint taint, bool is_pushed = false);
  void depend_on(Taint taint);
  void note_first_read(Physical place);
  bool lasts(Location place) const;
  void assume(const std::string& rest);

  Machine& machine_;
  const Descriptor& descriptor_;
  const std::vector<Register> parts_;
  const Places followed_, from_init_;
  DataflowTable table_;
  operand::Set noisy_ = 0;
  unsigned mask_part_ = operand::kCount;  // whether interrupts are masked
  std::array<operand::Set, slot::kFixed> parts_by_slot_{};
  std::vector<std::pair<unsigned, Location>> lasting_parts_;  // each with its place
  CellMap<bool> is_scratch_, was_stored_;
  bool fields_roam_ = false;
  NoiseNotes notes_;

  // Of the step under way.
  std::uint64_t step_ = 0;
  std::uint32_t calls_ = 0;
  const Dataflow* flow_ = nullptr;
  std::array<Taint, operand::kCount> taints_{};  // only those in tainted_ count
  operand::Set tainted_ = 0;
  std::array<Taint, operand::kRead> at_entry_{};  // of the parts that must be kept
  CellMap<Cell> cells_;
  std::vector<Location> tainted_places_;
  std::vector<std::array<Taint, 8>> saved_flags_;
  std::vector<NoiseInput> read_;
};

}  // namespace listcheck::detail
