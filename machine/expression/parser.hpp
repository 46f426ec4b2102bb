#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "machine/expression/expression.hpp"
#include "support/errors.hpp"

namespace listcheck::detail {

inline constexpr std::size_t kDeepestExpression = 64;

// A mistake in an expression's text. Whoever knows the file and line adds them.
class ExpressionError : public InputError {
 public:
  using InputError::InputError;
};

enum class Spelling : std::uint8_t {
  plain,     // x
  built_in,  // @x
  label,     // `x`
};

// What names mean in the place where an expression stands. Its functions may throw ExpressionError.
class Scope {
 public:
  virtual Leaf resolve(std::string_view name, Spelling spelling) = 0;
  // For old(e): where the value that `e` had before the call will be.
  virtual Leaf remember(Expression before);
  // Of a name that `resolve` has taken, if it is a banked label.
  virtual std::optional<BankInWindow> bank_of(std::string_view /*name*/, Spelling) { return std::nullopt; }
  // Before bank(...), or a load that names a bank.
  virtual void need_banks() {}

 protected:
  ~Scope() = default;
};

// Folds what is constant. `label` gets the bank of the one banked label that stands outside every load, if
// there is just one. Throws ExpressionError.
Expression parse_expression(std::string_view text, Scope& scope,
                            std::optional<BankInWindow>* label = nullptr);

}  // namespace listcheck::detail
