#include "machine/expression/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "support/text.hpp"

namespace listcheck::detail {
namespace {

struct Binary {
  std::string_view symbol;
  Operator operation;
  int precedence;
};

// The longer symbols come first, so that `<<` is not read as `<`.
constexpr std::array<Binary, 18> kBinaries{{
    {"||", Operator::logical_or, 1},
    {"&&", Operator::logical_and, 2},
    {"==", Operator::equal, 6},
    {"!=", Operator::not_equal, 6},
    {"<=", Operator::less_equal, 7},
    {">=", Operator::greater_equal, 7},
    {"<<", Operator::shift_left, 8},
    {">>", Operator::shift_right, 8},
    {"|", Operator::bit_or, 3},
    {"^", Operator::bit_xor, 4},
    {"&", Operator::bit_and, 5},
    {"<", Operator::less, 7},
    {">", Operator::greater, 7},
    {"+", Operator::add, 9},
    {"-", Operator::subtract, 9},
    {"*", Operator::multiply, 10},
    {"/", Operator::divide, 10},
    {"%", Operator::modulo, 10},
}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.' || (c & 0x80) != 0;
}
bool continues_name(char c) { return starts_name(c) || is_digit(c) || c == '$' || c == '@'; }

// The one leaf that equals `left operation right`, if there is one.
std::optional<Leaf> fold(Operator operation, Leaf left, Leaf right) {
  if (left.is_constant() && right.is_constant()) {
    return Leaf::constant(
        calculate(operation, static_cast<Number>(left.base), static_cast<Number>(right.base)));
  }
  if (left.is_constant() && (operation == Operator::add || operation == Operator::multiply)) {
    std::swap(left, right);
  }
  if (!right.is_constant()) return std::nullopt;
  if (operation == Operator::add || operation == Operator::subtract) {
    left.base += operation == Operator::add ? right.base : 0 - right.base;
    return left;
  }
  if (operation != Operator::multiply && operation != Operator::shift_left) return std::nullopt;
  const auto factor =
      operation == Operator::multiply
          ? right.base
          : static_cast<std::uint64_t>(calculate(operation, 1, static_cast<Number>(right.base)));
  left.base *= factor;
  left.scale *= factor;
  return left;
}

// Precedence climbing that emits as it goes. It recurses on nesting alone, never along a chain.
class Parser {
 public:
  Parser(std::string_view text, Scope& scope) : rest_(trim(text)), scope_(scope) {}

  Expression parse() {
    if (rest_.empty()) throw ExpressionError("the expression is empty");
    conditional();
    if (rest_.starts_with('=')) throw ExpressionError("'=' is no operator; write '==' to compare");
    if (!rest_.empty()) expected("an operator");
    return cut(0);
  }

  std::optional<BankInWindow> only_label() const {
    return labels_.size() == 1 ? std::optional(labels_.begin()->second) : std::nullopt;
  }

 private:
  [[noreturn]] void expected(std::string_view what) const {
    if (rest_.empty()) throw ExpressionError(fmt::format("expected {} at the end", what));
    throw ExpressionError(fmt::format("expected {} at {}", what, in_quotes(rest_)));
  }

  [[noreturn]] static void too_deep() {
    throw ExpressionError(
        fmt::format("the expression is nested past the limit of {} deep", kDeepestExpression));
  }

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_ = trim(rest_.substr(taken.size()));
    return taken;
  }

  bool accept(char c) { return rest_.starts_with(c) && !take(1).empty(); }

  void require(char c) {
    if (!accept(c)) expected(fmt::format("'{}'", c));
  }

  std::string_view take_word() {
    std::size_t length = 1;
    while (length < rest_.size()) {
      const bool joins_scopes = rest_.substr(length).starts_with("::");
      if (!joins_scopes && !continues_name(rest_[length])) break;
      length += joins_scopes ? 2 : 1;
    }
    return take(length);
  }

  std::string_view take_quoted() {
    const std::size_t end = rest_.find('`', 1);
    if (end == std::string_view::npos) throw ExpressionError("a ` is not closed");
    return take(end + 1).substr(1, end - 1);
  }

  void nested(void (Parser::*part)(), std::size_t levels = 1) {
    depth_ += levels;
    if (depth_ > kDeepestExpression) too_deep();
    (this->*part)();
    depth_ -= levels;
  }

  // An operand in parentheses is one level down, not two.
  void operand(void (Parser::*part)()) { nested(part, rest_.starts_with('(') ? 0 : 1); }

  void emit(Operator operation) { code_.push_back({operation, {}}); }
  void emit(Leaf leaf) { code_.push_back({Operator::leaf, leaf}); }

  std::optional<std::uint64_t> constant_between(std::size_t start, std::size_t end) const {
    if (end != start + 1 || !code_[start].leaf.is_constant()) return std::nullopt;
    return code_[start].leaf.base;
  }

  void erase(std::size_t start, std::size_t end) {
    code_.erase(code_.begin() + static_cast<std::ptrdiff_t>(start),
                code_.begin() + static_cast<std::ptrdiff_t>(end));
  }

  // Takes the code from `start` on as an expression of its own.
  Expression cut(std::size_t start) {
    std::vector<Term> part(code_.begin() + static_cast<std::ptrdiff_t>(start), code_.end());
    code_.resize(start);
    std::size_t pending = 0;
    for (std::size_t i = 0; i < part.size(); ++i) {
      const Operator operation = part[i].operation;
      if (operation == Operator::leaf && ++pending > kMostPendingOperands) too_deep();
      if (operation > Operator::logical_not) pending -= operation == Operator::select ? 2 : 1;
      // Only now is it known that no constant condition drops the division.
      if ((operation == Operator::divide || operation == Operator::modulo) &&
          part[i - 1].operation == Operator::leaf && part[i - 1].leaf.is_constant() &&
          part[i - 1].leaf.base == 0) {
        throw ExpressionError("division by zero");
      }
    }
    return Expression(std::move(part));
  }

  void conditional() {
    const std::size_t start = code_.size();
    chain(1);
    if (!accept('?')) return;
    const std::size_t when_true = code_.size();
    nested(&Parser::conditional);
    require(':');
    const std::size_t when_false = code_.size();
    nested(&Parser::conditional);
    const auto condition = constant_between(start, when_true);
    if (!condition) return emit(Operator::select);
    if (*condition != 0) code_.resize(when_false);
    erase(start, *condition != 0 ? when_true : when_false);
  }

  void chain(int least_precedence) {
    const std::size_t start = code_.size();
    unary();
    while (!rest_.empty()) {
      const auto* binary = std::find_if(kBinaries.begin(), kBinaries.end(),
                                        [&](const Binary& each) { return rest_.starts_with(each.symbol); });
      if (binary == kBinaries.end() || binary->precedence < least_precedence) return;
      take(binary->symbol.size());
      const std::size_t middle = code_.size();
      chain(binary->precedence + 1);
      join_operands(binary->operation, start, middle);
    }
  }

  void join_operands(Operator operation, std::size_t start, std::size_t middle) {
    const auto left = constant_between(start, middle);
    const auto right = constant_between(middle, code_.size());
    std::optional<Leaf> folded;
    if (left && operation == (*left != 0 ? Operator::logical_or : Operator::logical_and)) {
      folded = Leaf::constant(*left != 0);
    } else if (right == 0U && (operation == Operator::divide || operation == Operator::modulo)) {
      folded = std::nullopt;
    } else if (code_.size() == start + 2) {
      folded = fold(operation, code_[start].leaf, code_[middle].leaf);
    }
    if (!folded) return emit(operation);
    code_.resize(start);
    emit(*folded);
  }

  void unary() {
    if (rest_.empty() || std::string_view("+-~!").find(rest_[0]) == std::string_view::npos) return primary();
    const char symbol = take(1)[0];
    const std::size_t start = code_.size();
    operand(&Parser::unary);
    if (symbol == '+') return;
    const Operator operation = symbol == '-'   ? Operator::negate
                               : symbol == '~' ? Operator::complement
                                               : Operator::logical_not;
    const auto constant = constant_between(start, code_.size());
    if (!constant) return emit(operation);
    code_.back().leaf = Leaf::constant(calculate(operation, static_cast<Number>(*constant), 0));
  }

  void primary() {
    const char first = rest_.empty() ? '\0' : rest_[0];
    if (accept('(')) {
      nested(&Parser::conditional);
      require(')');
    } else if (is_digit(first) || first == '$' || first == '%') {
      number();
    } else if (first == '\'' && rest_.size() >= 3 && rest_[2] == '\'') {
      emit(Leaf::constant(static_cast<unsigned char>(take(3)[1])));
    } else if (first == '`') {
      resolve(take_quoted(), Spelling::label);
    } else if (first == '@' && rest_.size() > 1 && starts_name(rest_[1])) {
      emit(scope_.resolve(take_word().substr(1), Spelling::built_in));
    } else if (starts_name(first)) {
      named(take_word());
    } else if (first == '<' || first == '>') {
      throw ExpressionError("write a low byte as (e & $FF), and a high byte as (e >> 8)");
    } else {
      expected("a number, a name or '('");
    }
  }

  void number() {
    const std::string_view word = take_word();
    const auto value = parse_number(word);
    if (!value) {
      throw ExpressionError(in_quotes(word) + " is no 64-bit number; write 16, $10, 0x10, 10h or %10000");
    }
    emit(Leaf::constant(static_cast<Number>(*value)));
  }

  void named(std::string_view name) {
    const bool is_byte = same_ignoring_case(name, "byte");
    if (accept('[')) {
      if (!is_byte && !same_ignoring_case(name, "word")) {
        throw ExpressionError(
            fmt::format("only byte[...] and word[...] read memory, not {}; write byte[{} + ...]",
                        in_quotes(name), printable(name.substr(0, 40))));
      }
      load(is_byte);
    } else if (accept('(')) {
      if (same_ignoring_case(name, "bank")) return bank();
      if (!same_ignoring_case(name, "old")) {
        throw ExpressionError(in_quotes(name) +
                              " is no function; there are byte[e], word[e], old(e) and bank(label)");
      }
      old();
    } else {
      resolve(name, Spelling::plain);
    }
  }

  void resolve(std::string_view name, Spelling spelling) {
    emit(scope_.resolve(name, spelling));
    if (const auto bank = scope_.bank_of(name, spelling)) labels_.emplace(name, *bank);
  }

  void load(bool is_byte) {
    Labels outer = std::exchange(labels_, {});
    nested(&Parser::conditional);
    if (accept(',')) {
      scope_.need_banks();
      nested(&Parser::conditional);
      emit(is_byte ? Operator::banked_byte : Operator::banked_word);
    } else {
      code_.push_back({.operation = is_byte ? Operator::byte : Operator::word, .label = only_label()});
    }
    require(']');
    labels_ = std::move(outer);
  }

  void bank() {
    scope_.need_banks();
    if (rest_.empty() || (rest_[0] != '`' && !starts_name(rest_[0]))) expected("a label");
    const std::string_view name = rest_[0] == '`' ? take_quoted() : take_word();
    scope_.resolve(name, Spelling::label);
    const std::optional<BankInWindow> found = scope_.bank_of(name, Spelling::label);
    if (!found) {
      throw ExpressionError(in_quotes(name) +
                            " has no bank: it is a constant, lies outside every switched window, or comes "
                            "from a symbol file without banks");
    }
    require(')');
    emit(Leaf::constant(found->bank));
  }

  void old() {
    const std::size_t start = code_.size();
    const bool was_inside = std::exchange(inside_old_, true);
    nested(&Parser::conditional);
    require(')');
    inside_old_ = was_inside;
    if (!was_inside) emit(scope_.remember(cut(start)));
  }

  using Labels = std::map<std::string_view, BankInWindow>;

  std::string_view rest_;
  Scope& scope_;
  Labels labels_;  // the banked ones that the innermost open load names
  std::vector<Term> code_;
  std::size_t depth_ = 0;
  bool inside_old_ = false;
};

}  // namespace

Leaf Scope::remember(Expression) {
  throw ExpressionError("old(...) can only stand in 'ensures' and 'ensures_failed'");
}

Expression parse_expression(std::string_view text, Scope& scope, std::optional<BankInWindow>* label) {
  Parser parser(text, scope);
  Expression expression = parser.parse();
  if (label != nullptr) *label = parser.only_label();
  return expression;
}

}  // namespace listcheck::detail
