// Assembly for ca65, or for GNU as on the Z80 and the SM83. None of it depends on where it is loaded.
#pragma once

#include "machine/driver/plain_calls.hpp"

namespace listcheck::detail {

class DriverSource {
 public:
  DriverSource(const Descriptor& descriptor, const PlainCalls& calls)
      : descriptor_(descriptor), calls_(calls) {}

  // After an empty line.
  void comment(std::string_view text);
  void label(std::string_view name);

  void mask_interrupts();
  void clear(Range range);
  void call(const PlainCall& call);
  // The last call may have left the stack pointer anywhere.
  void lose_stack() { stack_is_at_top_ = false; }
  void wait_at(std::string_view name);

  const std::string& text() const { return text_; }
  // In bytes, once assembled.
  std::size_t size() const { return size_; }

 private:
  void emit(std::size_t bytes, std::string_view instruction, std::string_view remark = {});
  std::string byte(Number value) const;
  std::string word(Number value) const;
  void reset_stack();
  void store(const ByteStore& store);
  void load_6502(const FixedSlots& registers);
  void load_pairs(const FixedSlots& registers, std::uint32_t af);
  void load_8080(const FixedSlots& registers);
  void push(std::span<const std::uint8_t> bytes);

  const Descriptor& descriptor_;
  const PlainCalls& calls_;
  const bool is_6502_ = is_6502(descriptor_.cpu);
  std::string text_;
  std::size_t size_ = 0;
  std::size_t loops_ = 0;
  bool stack_is_at_top_ = false;
};

}  // namespace listcheck::detail
