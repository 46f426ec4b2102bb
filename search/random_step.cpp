#include "search/random_step.hpp"

#include "models/signature.hpp"
#include "props/checked_step.hpp"
#include "props/node_layout.hpp"

namespace listcheck::detail {
namespace {

bool take_any(Runner& runner, ArgumentPicker& arguments, Generator::Choice choice) {
  arguments.fill(runner.next_step(), choice.operation, choice.bits);
  return runner.run_next();
}

template <std::uint32_t kRow, bool kIsSupplied>
constexpr Signature kSignature = signature_of(kRow, kIsSupplied);

template <std::uint32_t kRow, bool kIsSupplied>
bool take_row(Runner& runner, ArgumentPicker& arguments, Generator::Choice choice) {
  constexpr const Signature& kOfRow = kSignature<kRow, kIsSupplied>;
  Step step;
  arguments.fill(kOfRow, step, choice.operation, choice.bits);
  return runner.run_next(
      kOfRow, step, [&](std::uint32_t index) __attribute__((always_inline)) {
        return runner.checker().run_as<NodeLayout>(kOfRow, step, index);
      });
}

// Those that make, free or find one node, which are nearly all the steps of a case.
template <std::uint32_t kRow, bool kIsSupplied>
constexpr RandomStep step_of_row() {
  constexpr BuiltIn kBuiltIn = kBuiltIns[kRow];
  constexpr bool kIsCommon = kIsSupplied
                                 ? kBuiltIn.growth == Growth::allocates && kBuiltIn.parameter_count() == 2 &&
                                       !kBuiltIn.parameters[1].is_compared
                                 : kBuiltIn.growth <= Growth::frees_one || kBuiltIn.gives == Gives::node;
  if constexpr (kIsCommon && kBuiltIn.model <= ModelKind::map) {
    return &take_row<kRow, kIsSupplied>;
  } else {
    return &take_any;
  }
}

template <std::size_t... kRow>
constexpr auto steps_of_rows(std::index_sequence<kRow...>) {
  return std::array{std::array{step_of_row<kRow, false>(), step_of_row<kRow, true>()}...};
}

}  // namespace

RandomStep random_step_for(const Operation& operation) {
  static constexpr auto kSteps = steps_of_rows(std::make_index_sequence<kBuiltIns.size()>{});
  const bool is_supplied = operation.takes(ParameterKind::new_node);
  const bool is_as_its_row =
      operation.row != kOwnRow &&
      operation.parameters.size() == kBuiltIns[operation.row].parameter_count() + (is_supplied ? 1 : 0);
  return is_as_its_row ? kSteps[operation.row][is_supplied ? 1 : 0] : &take_any;
}

}  // namespace listcheck::detail
