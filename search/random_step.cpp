#include "search/random_step.hpp"

#include "models/signature.hpp"
#include "props/checked_step.hpp"
#include "props/node_layout.hpp"

namespace listcheck::detail {
namespace {

[[gnu::noinline]] bool take_any(Runner& runner, ArgumentPicker& arguments, Generator::Choice choice) {
  arguments.fill(runner.next_step(), choice.operation, choice.bits);
  return runner.run_next();
}

template <std::uint32_t kRow, bool kIsSupplied>
constexpr Signature kSignature = signature_of(kRow, kIsSupplied);

template <std::uint32_t kRow, bool kIsSupplied, CellWidths kCells>
bool take_row(Runner& runner, ArgumentPicker& arguments, Generator::Choice choice) {
  constexpr const Signature& kOfRow = kSignature<kRow, kIsSupplied>;
  static_assert(kOfRow.live_node_count <= 1);
  if (!arguments.is_ordinary(kOfRow, choice.operation, choice.bits)) [[unlikely]]
    return take_any(runner, arguments, choice);
  Step step;
  const Slot named = arguments.fill_ordinary(kOfRow, step, choice.operation, choice.bits);
  return runner.run_next(
      kOfRow, step, [&](std::uint32_t index) __attribute__((always_inline)) {
        return runner.checker().run_as<NodeLayout::Plain<kCells>>(kOfRow, step, index, named);
      });
}

// Those that make, free or find one node are nearly all the steps of a case. Only the commonest of them are
// worth compiling again for supplied nodes, or for cells of known widths.
template <std::uint32_t kRow, bool kIsSupplied, CellWidths kCells>
constexpr RandomStep step_of_row() {
  constexpr BuiltIn kBuiltIn = kBuiltIns[kRow];
  constexpr bool kIsCommon = kBuiltIn.model <= ModelKind::map &&
                             (kBuiltIn.growth <= Growth::frees_one || kBuiltIn.gives == Gives::node);
  constexpr bool kIsPush = kBuiltIn.name.starts_with("push_");
  constexpr bool kIsCommonest = kIsPush || kBuiltIn.gives == Gives::same_node ||
                                kBuiltIn.model == ModelKind::pool || kBuiltIn.name == "insert_after";
  if constexpr (!kIsCommon || (kIsSupplied && !kIsPush)) {
    return &take_any;
  } else {
    return &take_row < kRow, kIsSupplied, kIsCommonest ? kCells : CellWidths::any > ;
  }
}

template <bool kIsSupplied, CellWidths kCells>
RandomStep step_of(std::uint32_t row) {
  static constexpr auto kSteps = []<std::size_t... kRow>(std::index_sequence<kRow...>) {
    return std::array{step_of_row<kRow, kIsSupplied, kCells>()...};
  }
  (std::make_index_sequence<kBuiltIns.size()>{});
  return kSteps[row];
}

}  // namespace

RandomStep random_step_for(const Operation& operation, const Checker& checker) {
  if (operation.row == kOwnRow || !checker.subject().spec().has_nodes()) return &take_any;
  const auto& layout = static_cast<const NodeLayout&>(checker.layout());
  const bool is_supplied = operation.takes(ParameterKind::new_node);
  const bool is_as_its_row =
      operation.parameters.size() == kBuiltIns[operation.row].parameter_count() + (is_supplied ? 1 : 0);
  if (!is_as_its_row || operation.is_left_out || !layout.is_plain()) return &take_any;
  if (is_supplied) return step_of<true, CellWidths::any>(operation.row);
  switch (layout.widths()) {
    case CellWidths::bytes: return step_of<false, CellWidths::bytes>(operation.row);
    case CellWidths::links_of_4: return step_of<false, CellWidths::links_of_4>(operation.row);
    case CellWidths::links_of_8: return step_of<false, CellWidths::links_of_8>(operation.row);
    default: return step_of<false, CellWidths::any>(operation.row);
  }
}

}  // namespace listcheck::detail
