// A compiled expression: postfix code over numbered slots and memory, with no names left in it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "machine/hardware/address_space.hpp"

namespace listcheck::detail {

// Arithmetic is on 64 signed bits, and wraps.
using Number = std::int64_t;

// What an expression reads.
struct Frame {
  const Number* slots = nullptr;
  const std::uint16_t* memory = nullptr;     // an entry for each cell, with its byte in the low half
  const PageTable* pages = &kUnbankedPages;  // for a load that names no bank
  const AddressSpace* space = nullptr;       // for one that does; without it, the bank is passed over

  Number byte(Physical cell) const { return memory[index_of(cell)] & 0xFF; }
  Number byte(Number address) const { return byte(pages->cell(static_cast<std::uint16_t>(address))); }
  Number word(Number address) const { return byte(address) | byte((address & 0xFFFF) + 1) << 8; }
};

// base + scale * (some bits of one slot): a constant, a variable, a register, or an address made from one.
struct Leaf {
  std::uint64_t base = 0;
  std::uint64_t scale = 0;
  std::uint64_t mask = ~std::uint64_t{0};
  std::uint32_t slot = 0;
  std::uint32_t shift = 0;

  static Leaf constant(Number number) { return {.base = static_cast<std::uint64_t>(number)}; }
  static Leaf variable(std::uint32_t slot) { return {.scale = 1, .slot = slot}; }

  bool is_constant() const { return scale == 0; }
  Number operator()(const Frame& frame) const {
    return static_cast<Number>(base +
                               scale * (static_cast<std::uint64_t>(frame.slots[slot]) >> shift & mask));
  }
};

enum class Operator : std::uint8_t {
  leaf,
  // One operand.
  byte,
  word,
  negate,
  complement,
  logical_not,
  // Two.
  banked_byte,
  banked_word,
  multiply,
  divide,
  modulo,
  add,
  subtract,
  shift_left,
  shift_right,
  less,
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
  bit_and,
  bit_xor,
  bit_or,
  logical_and,
  logical_or,
  // Three.
  select,
};

// Defined on every input: dividing by zero gives 0, and a shift outside 0 to 63 moves every bit out.
Number calculate(Operator operation, Number left, Number right);

// A bank, and the addresses that it holds for.
struct BankInWindow {
  Range window;
  std::uint32_t bank = 0;
};

struct Term {
  Operator operation = Operator::leaf;
  Leaf leaf;
  std::optional<BankInWindow> label;  // of a load that names one banked label, and no bank
};

inline constexpr std::size_t kMostPendingOperands = 1024;

class Expression {
 public:
  Expression() : Expression(std::vector<Term>(1)) {}
  explicit Expression(Leaf leaf) : Expression(std::vector<Term>{{Operator::leaf, leaf}}) {}
  // `code` leaves one operand, and never has more than kMostPendingOperands.
  explicit Expression(std::vector<Term> code);

  [[gnu::always_inline]] Number operator()(const Frame& frame) const {
    const Number first = first_(frame);
    if (form_ == Form::leaf) return first;
    if (form_ == Form::is_zero) return first == 0;
    if (form_ == Form::is_not_zero) return first != 0;
    if (form_ == Form::byte) return frame.byte(first);
    if (form_ == Form::word) return frame.word(first);
    return run(frame);
  }

  // Also stores the bytes_read() addresses that the value depends on. Both arms of a `?:` count.
  Number trace(const Frame& frame, Location* addresses) const;
  std::vector<Location> addresses(const Frame& frame) const;

  std::optional<Number> constant() const;
  bool uses(std::uint32_t slot) const;
  const std::vector<Term>& terms() const { return code_; }
  std::size_t size() const { return code_.size(); }
  std::size_t bytes_read() const { return bytes_read_; }
  // Whether an address that it reads comes from memory itself.
  bool follows_pointer() const { return follows_pointer_; }
  // 1 for `byte[e]`, 2 for `word[e]`, otherwise 0.
  unsigned load_width() const;
  // The e of such a load, and the bank that it names, as in `byte[e, bank]`.
  Expression load_address() const;
  std::optional<Expression> load_bank() const;
  // The same for each load in it that names a bank.
  std::vector<std::pair<Expression, Expression>> banked_loads() const;

 private:
  enum class Form : std::uint8_t { leaf, is_zero, is_not_zero, byte, word, general };

  // A term together with the leaf before it, which halves the dispatches.
  struct Step : Term {
    bool has_leaf = false;
  };

  void choose_form();
  void fuse_leaves();
  Number run(const Frame& frame) const;
  template <class OnRead>
  Number interpret(const Frame& frame, OnRead on_read) const;
  // The operand that ends just before the term at `end`.
  Expression operand_before(std::size_t end) const;

  Leaf first_;
  Form form_ = Form::general;
  bool follows_pointer_ = false;
  std::size_t bytes_read_ = 0;
  std::vector<Term> code_;
  std::vector<Step> steps_;
};

}  // namespace listcheck::detail
