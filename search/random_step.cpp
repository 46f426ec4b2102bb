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

template <std::uint32_t kRow, bool kIsSupplied, bool kIsBytewise>
bool take_row(Runner& runner, ArgumentPicker& arguments, Generator::Choice choice) {
  constexpr const Signature& kOfRow = kSignature<kRow, kIsSupplied>;
  Step step;
  arguments.fill(kOfRow, step, choice.operation, choice.bits);
  return runner.run_next(
      kOfRow, step, [&](std::uint32_t index) __attribute__((always_inline)) {
        return runner.checker().run_as<NodeLayout::Plain<kIsBytewise>>(kOfRow, step, index);
      });
}

// Those that make, free or find one node are nearly all the steps of a case. Only the commonest of them are
// worth compiling again for supplied nodes, or for cells of one byte.
template <std::uint32_t kRow, bool kIsSupplied, bool kIsBytewise>
constexpr RandomStep step_of_row() {
  constexpr BuiltIn kBuiltIn = kBuiltIns[kRow];
  constexpr bool kIsCommon = kBuiltIn.model <= ModelKind::map &&
                             (kBuiltIn.growth <= Growth::frees_one || kBuiltIn.gives == Gives::node);
  constexpr bool kIsPush = kBuiltIn.name.starts_with("push_");
  constexpr bool kIsCommonest =
      kIsPush || kBuiltIn.gives == Gives::same_node || kBuiltIn.model == ModelKind::pool;
  if constexpr (!kIsCommon || (kIsSupplied && !kIsPush)) {
    return &take_any;
  } else {
    return &take_row < kRow, kIsSupplied, kIsBytewise && kIsCommonest > ;
  }
}

template <std::size_t... kRow>
constexpr auto steps_of_rows(std::index_sequence<kRow...>) {
  return std::array{std::array{step_of_row<kRow, false, false>(), step_of_row<kRow, false, true>(),
                               step_of_row<kRow, true, false>()}...};
}

}  // namespace

RandomStep random_step_for(const Operation& operation, const Checker& checker) {
  static constexpr auto kSteps = steps_of_rows(std::make_index_sequence<kBuiltIns.size()>{});
  if (operation.row == kOwnRow || !checker.subject().spec().has_nodes()) return &take_any;
  const auto& layout = static_cast<const NodeLayout&>(checker.layout());
  const bool is_supplied = operation.takes(ParameterKind::new_node);
  const bool is_as_its_row =
      operation.parameters.size() == kBuiltIns[operation.row].parameter_count() + (is_supplied ? 1 : 0);
  if (!is_as_its_row || !layout.is_plain()) return &take_any;
  return kSteps[operation.row][is_supplied ? 2 : layout.is_bytewise() ? 1 : 0];
}

}  // namespace listcheck::detail
