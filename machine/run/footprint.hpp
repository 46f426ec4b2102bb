// The memory that one run of a handler depended on and changed.
#pragma once

#include "machine/cpu/instruction.hpp"
#include "machine/run/machine.hpp"

namespace listcheck::detail {

class Footprint final : public Probe {
 public:
  void clear() {
    for (const std::uint16_t address : marked_) marks_[address] = 0;
    marked_.clear();
    is_partial_ = false;
  }

  // The log holds all that the handler has written, by `set` too.
  void take_log(const Memory& memory) {
    for (const std::uint16_t address : memory.log()) mark(address, kOwn);
  }

  void after(Machine&, const Retired& retired) override {
    is_partial_ |= retired.is_stub;
    // Code may keep a variable in an operand.
    for (std::size_t i = 0; i < kLongestInstruction; ++i) note_read(retired.progress.last_pc + i);
    for (const std::uint16_t address : retired.reads) note_read(address);
    for (std::size_t i = 0; i < retired.write_count; ++i)
      mark(retired.writes[i].address, retired.writes[i].is_push ? kOwn | kPassing : kOwn);
  }

  // What is written there does not outlast the handler: it is stack, or is put back.
  void note_passing(std::uint16_t address) { mark(address, kPassing); }
  // It read more than its instructions show.
  void note_partial() { is_partial_ = true; }

  bool has_changed(std::uint16_t address) const { return (marks_[address] & (kOwn | kPassing)) == kOwn; }

  // Whether the instruction and the handler could come out differently in the other order.
  bool meets(const Retired& other) const {
    bool met = other.is_stub || (is_partial_ && other.write_count != 0);
    for (std::size_t i = 0; i < kLongestInstruction; ++i) met |= has_changed(other.progress.last_pc + i);
    for (const std::uint16_t address : other.reads) met |= has_changed(address);
    for (std::size_t i = 0; i < other.write_count; ++i) {
      const std::uint16_t address = other.writes[i].address;
      met |= has_changed(address) || (marks_[address] & kRead) != 0;
    }
    return met;
  }

 private:
  static constexpr std::uint8_t kRead = 1;  // before the handler wrote it
  static constexpr std::uint8_t kOwn = 2;
  static constexpr std::uint8_t kPassing = 4;

  void mark(std::uint16_t address, std::uint8_t marks) {
    if (marks_[address] == 0) marked_.push_back(address);
    marks_[address] |= marks;
  }
  void note_read(std::uint16_t address) {
    if ((marks_[address] & (kOwn | kRead)) == 0) mark(address, kRead);
  }

  std::vector<std::uint8_t> marks_ = std::vector<std::uint8_t>(kAddresses);
  std::vector<std::uint16_t> marked_;
  bool is_partial_ = false;
};

}  // namespace listcheck::detail
