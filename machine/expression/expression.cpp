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
template <unsigned kWidth, class OnRead>
[[gnu::always_inline]] inline Number load(const Frame& frame, Number first, const Range* window, Number bank,
                                          OnRead on_read) {
  Number value = 0;
  for (unsigned i = 0; i < kWidth; ++i) {
    const auto address = static_cast<std::uint16_t>((first & 0xFFFF) + i);
    const bool is_banked = window != nullptr && frame.space != nullptr && window->has(address);
    const Physical cell = is_banked ? frame.space->cell_in_bank(address, bank) : frame.pages->cell(address);
    on_read(Location(address, cell));
    value |= frame.byte(cell) << 8 * i;
  }
  return value;
}

template <unsigned kWidth, class OnRead>
[[gnu::always_inline]] inline Number load_by_label(const Frame& frame, Number first,
                                                   const std::optional<BankInWindow>& label, OnRead on_read) {
  return label ? load<kWidth>(frame, first, &label->window, label->bank, on_read)
               : load<kWidth>(frame, first, nullptr, 0, on_read);
}

template <unsigned kWidth, class OnRead>
[[gnu::always_inline]] inline Number load_from_bank(const Frame& frame, Number first, Number bank,
                                                    OnRead on_read) {
  const Window* window =
      frame.space != nullptr ? frame.space->switched_at(static_cast<std::uint16_t>(first)) : nullptr;
  return load<kWidth>(frame, first, window != nullptr ? &window->range : nullptr, bank, on_read);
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
  fuse_leaves();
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

void Expression::fuse_leaves() {
  for (const Term& term : code_) {
    if (term.operation != Operator::leaf && steps_.back().operation == Operator::leaf) {
      steps_.back().operation = term.operation;
      steps_.back().label = term.label;
    } else {
      steps_.push_back({term, term.operation == Operator::leaf});
    }
  }
}

template <class OnRead>
[[gnu::always_inline]] inline Number Expression::interpret(const Frame& frame, OnRead on_read) const {
  Number pending[kMostPendingOperands];
  Number* end = pending;
  Number top = 0;
  for (const Step& step : steps_) {
    if (step.has_leaf) {
      *end++ = top;
      top = step.leaf(frame);
    }
    // A case for each operator, so that `combine` needs no dispatch of its own.
#define LISTCHECK_UNARY(name)              \
  case Operator::name:                     \
    top = combine(Operator::name, top, 0); \
    break
#define LISTCHECK_BINARY(name) \
  case Operator::name: top = combine(Operator::name, *--end, top); break
    switch (step.operation) {
      case Operator::leaf: break;
      case Operator::byte: top = load_by_label<1>(frame, top, step.label, on_read); break;
      case Operator::word: top = load_by_label<2>(frame, top, step.label, on_read); break;
      case Operator::banked_byte: top = load_from_bank<1>(frame, *--end, top, on_read); break;
      case Operator::banked_word: top = load_from_bank<2>(frame, *--end, top, on_read); break;
      case Operator::select:
        end -= 2;
        top = end[0] != 0 ? end[1] : top;
        break;
        LISTCHECK_UNARY(negate);
        LISTCHECK_UNARY(complement);
        LISTCHECK_UNARY(logical_not);
        LISTCHECK_BINARY(multiply);
        LISTCHECK_BINARY(divide);
        LISTCHECK_BINARY(modulo);
        LISTCHECK_BINARY(add);
        LISTCHECK_BINARY(subtract);
        LISTCHECK_BINARY(shift_left);
        LISTCHECK_BINARY(shift_right);
        LISTCHECK_BINARY(less);
        LISTCHECK_BINARY(less_equal);
        LISTCHECK_BINARY(greater);
        LISTCHECK_BINARY(greater_equal);
        LISTCHECK_BINARY(equal);
        LISTCHECK_BINARY(not_equal);
        LISTCHECK_BINARY(bit_and);
        LISTCHECK_BINARY(bit_xor);
        LISTCHECK_BINARY(bit_or);
        LISTCHECK_BINARY(logical_and);
        LISTCHECK_BINARY(logical_or);
    }
#undef LISTCHECK_UNARY
#undef LISTCHECK_BINARY
  }
  return top;
}

Number Expression::run(const Frame& frame) const {
  return interpret(frame, [](Location) {});
}

Number Expression::trace(const Frame& frame, Location* addresses) const {
  return interpret(frame, [&addresses](Location read) { *addresses++ = read; });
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
