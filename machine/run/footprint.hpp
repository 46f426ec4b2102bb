// The memory that one run of a handler depended on and changed.
#pragma once

#include "machine/cpu/instruction.hpp"
#include "machine/run/machine.hpp"

namespace listcheck::detail {

class Footprint final : public Probe {
 public:
  void clear() {
    for (const Physical address : marked_) marks_[address] = 0;
    marked_.clear();
    is_partial_ = moved_banks_ = false;
  }

  // The log holds all that the handler has written, by `set` too.
  void take_log(const Memory& memory) {
    for (const Physical address : memory.log()) mark(address, kOwn);
  }

  void after(Machine&, const Retired& retired) override {
    is_partial_ |= retired.is_stub;
    // Code may keep a variable in an operand.
    for (std::size_t i = 0; i < kLongestInstruction; ++i) note_read(retired.progress.last.cell() + i);
    for (const Physical address : retired.reads) note_read(address);
    for (std::size_t i = 0; i < retired.write_count; ++i)
      mark(retired.writes[i].to, retired.writes[i].is_push ? kOwn | kPassing : kOwn);
  }

  // What is written there does not outlast the handler: it is stack, or is put back.
  void note_passing(Physical address) { mark(address, kPassing); }
  // It read more than its instructions show.
  void note_partial() { is_partial_ = true; }
  // It left other banks mapped in than it found.
  void note_moved_banks() { moved_banks_ = true; }

  bool has_changed(Physical address) const { return (marks_.get(address) & (kOwn | kPassing)) == kOwn; }

  // Whether the instruction and the handler could come out differently in the other order.
  bool meets(const Retired& other) const {
    // What the handler sees depends on the mapping, whether or not it changes that.
    bool met = other.is_stub || other.met_mapper || moved_banks_ || (is_partial_ && other.write_count != 0);
    for (std::size_t i = 0; i < kLongestInstruction; ++i) met |= has_changed(other.progress.last.cell() + i);
    for (const Physical address : other.reads) met |= has_changed(address);
    for (std::size_t i = 0; i < other.write_count; ++i) {
      const Physical address = other.writes[i].to;
      met |= has_changed(address) || (marks_.get(address) & kRead) != 0;
    }
    return met;
  }

 private:
  static constexpr std::uint8_t kRead = 1;  // before the handler wrote it
  static constexpr std::uint8_t kOwn = 2;
  static constexpr std::uint8_t kPassing = 4;

  void mark(Physical address, std::uint8_t marks) {
    if (marks_[address] == 0) marked_.push_back(address);
    marks_[address] |= marks;
  }
  void note_read(Physical address) {
    if ((marks_[address] & (kOwn | kRead)) == 0) mark(address, kRead);
  }

  CellMap<std::uint8_t> marks_;
  std::vector<Physical> marked_;
  bool is_partial_ = false;
  bool moved_banks_ = false;
};

}  // namespace listcheck::detail
