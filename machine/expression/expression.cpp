#include "machine/expression/expression.hpp"

#include <algorithm>

namespace listcheck::detail {
namespace {

[[gnu::always_inline]] inline Number combine(Operator operation, Number left, Number right) {
  const auto a = static_cast<std::uint64_t>(left);
  const auto b = static_cast<std::uint64_t>(right);
  switch (operation) {
    case Operator::negate: return static_cast<Number>(0 - a);
    case Operator::complement: return ~left;
    case Operator::logical_not: return left == 0;
    case Operator::multiply: return static_cast<Number>(a * b);
    case Operator::divide: return right == 0 ? 0 : right == -1 ? static_cast<Number>(0 - a) : left / right;
    case Operator::modulo: return right == 0 || right == -1 ? 0 : left % right;
    case Operator::add: return static_cast<Number>(a + b);
    case Operator::subtract: return static_cast<Number>(a - b);
    case Operator::shift_left: return b > 63 ? 0 : static_cast<Number>(a << b);
    case Operator::shift_right: return left >> std::min<std::uint64_t>(b, 63);
    case Operator::less: return left < right;
    case Operator::less_equal: return left <= right;
    case Operator::greater: return left > right;
    case Operator::greater_equal: return left >= right;
    case Operator::equal: return left == right;
    case Operator::not_equal: return left != right;
    case Operator::bit_and: return left & right;
    case Operator::bit_xor: return left ^ right;
    case Operator::bit_or: return left | right;
    case Operator::logical_and: return left != 0 && right != 0;
    case Operator::logical_or: return left != 0 || right != 0;
    default: return 0;
  }
}

unsigned operands_of(Operator operation) {
  if (operation == Operator::leaf) return 0;
  return operation <= Operator::logical_not ? 1 : operation == Operator::select ? 3 : 2;
}

unsigned width_of(Operator operation) {
  if (operation == Operator::byte || operation == Operator::banked_byte) return 1;
  return operation == Operator::word || operation == Operator::banked_word ? 2 : 0;
}

bool names_bank(Operator operation) {
  return operation == Operator::banked_byte || operation == Operator::banked_word;
}

// Outside `window`, it reads what the frame has mapped in.
[[gnu::always_inline]] inline Number load(const Frame& frame, Operator operation, Number first,
                                          const Range* window, Number bank, Location*& addresses) {
  Number value = 0;
  for (unsigned i = 0; i < width_of(operation); ++i) {
    const auto address = static_cast<std::uint16_t>((first & 0xFFFF) + i);
    const bool is_banked = window != nullptr && frame.space != nullptr && window->has(address);
    const Location from = is_banked ? frame.space->in_bank(address, bank) : frame.pages->at(address);
    if (addresses != nullptr) *addresses++ = from;
    value |= frame.byte(from.cell()) << 8 * i;
  }
  return value;
}

}  // namespace

Number calculate(Operator operation, Number left, Number right) { return combine(operation, left, right); }

Expression::Expression(std::vector<Term> code) : first_(code.front().leaf), code_(std::move(code)) {
  std::vector<bool> from_memory;  // of each pending operand
  for (const Term& term : code_) {
    bool any = false;
    for (unsigned i = 0; i < operands_of(term.operation); ++i) {
      any = any || from_memory.back();
      from_memory.pop_back();
    }
    const unsigned width = width_of(term.operation);
    bytes_read_ += width;
    follows_pointer_ = follows_pointer_ || (any && width != 0);
    from_memory.push_back(any || width != 0);
  }
  choose_form();
}

void Expression::choose_form() {
  const Operator last = code_.back().operation;
  if (code_.size() == 1) {
    form_ = Form::leaf;
  } else if (code_.size() == 2 && !code_.back().label) {
    if (last == Operator::byte) form_ = Form::byte;
    if (last == Operator::word) form_ = Form::word;
    if (last == Operator::logical_not) form_ = Form::is_zero;
  } else if (code_.size() == 3 && code_[1].leaf.is_constant() &&
             (last == Operator::equal || last == Operator::not_equal)) {
    form_ = last == Operator::equal ? Form::is_zero : Form::is_not_zero;
    first_.base -= code_[1].leaf.base;
  }
}

Number Expression::run(const Frame& frame, Location* addresses) const {
  Number pending[kMostPendingOperands];
  std::size_t count = 0;
  Number top = 0;
  for (const Term& term : code_) {
    switch (term.operation) {
      case Operator::leaf:
        pending[count++] = top;
        top = term.leaf(frame);
        break;
      case Operator::byte:
      case Operator::word:
        if (term.label) {
          top = load(frame, term.operation, top, &term.label->window, term.label->bank, addresses);
        } else if (addresses != nullptr) {
          top = load(frame, term.operation, top, nullptr, 0, addresses);
        } else {
          top = term.operation == Operator::byte ? frame.byte(top) : frame.word(top);
        }
        break;
      case Operator::banked_byte:
      case Operator::banked_word: {
        const auto address = static_cast<std::uint16_t>(pending[--count]);
        const Window* window = frame.space != nullptr ? frame.space->switched_at(address) : nullptr;
        top = load(frame, term.operation, address, window != nullptr ? &window->range : nullptr, top,
                   addresses);
        break;
      }
      case Operator::negate:
      case Operator::complement:
      case Operator::logical_not: top = combine(term.operation, top, 0); break;
      case Operator::select:
        count -= 2;
        top = pending[count] != 0 ? pending[count + 1] : top;
        break;
      default: top = combine(term.operation, pending[--count], top);
    }
  }
  return top;
}

std::vector<Location> Expression::addresses(const Frame& frame) const {
  std::vector<Location> all(bytes_read_);
  trace(frame, all.data());
  return all;
}

std::optional<Number> Expression::constant() const {
  if (form_ != Form::leaf || !first_.is_constant()) return std::nullopt;
  return static_cast<Number>(first_.base);
}

bool Expression::uses(std::uint32_t slot) const {
  return std::any_of(code_.begin(), code_.end(), [slot](const Term& term) {
    return term.operation == Operator::leaf && !term.leaf.is_constant() && term.leaf.slot == slot;
  });
}

unsigned Expression::load_width() const { return width_of(code_.back().operation); }

Expression Expression::operand_before(std::size_t end) const {
  std::size_t start = end;
  for (std::size_t wanted = 1; wanted != 0;) wanted = wanted - 1 + operands_of(code_[--start].operation);
  return Expression(std::vector<Term>(code_.data() + start, code_.data() + end));
}

Expression Expression::load_address() const {
  const std::optional<Expression> bank = load_bank();
  return operand_before(size() - 1 - (bank ? bank->size() : 0));
}

std::optional<Expression> Expression::load_bank() const {
  if (!names_bank(code_.back().operation)) return std::nullopt;
  return operand_before(size() - 1);
}

std::vector<std::pair<Expression, Expression>> Expression::banked_loads() const {
  std::vector<std::pair<Expression, Expression>> loads;
  for (std::size_t at = 0; at < size(); ++at) {
    if (!names_bank(code_[at].operation)) continue;
    const Expression bank = operand_before(at);
    loads.emplace_back(operand_before(at - bank.size()), bank);
  }
  return loads;
}

}  // namespace listcheck::detail
