// What is known of the built-in operations without running them. built_ins.inc has the rows.
#pragma once

#include <listcheck/detail/operation.hpp>

namespace listcheck::detail {

inline constexpr std::array<std::string_view, 6> kModelNames{"lists",    "pool",  "map",
                                                             "sequence", "table", "allocator"};

namespace parameters {

inline constexpr Parameter list{"list", ParameterKind::list, Variable::list};
inline constexpr Parameter from{"from", ParameterKind::list, Variable::from};
inline constexpr Parameter other_from{"from", ParameterKind::list, Variable::from, kNoVariable,
                                      Variable::list};
inline constexpr Parameter node{"node", ParameterKind::node, Variable::node};
inline constexpr Parameter node_in_list{"node", ParameterKind::node, Variable::node, Variable::list};
inline constexpr Parameter node_in_from{"node", ParameterKind::node, Variable::node, Variable::from};
inline constexpr Parameter at_in_list{"at", ParameterKind::node, Variable::at, Variable::list};
inline constexpr Parameter key{"key", ParameterKind::key, Variable::key};
inline constexpr Parameter value{"value", ParameterKind::value, Variable::value};
inline constexpr Parameter compared{"value",     ParameterKind::value, Variable::value,
                                    kNoVariable, kNoVariable,          true};
inline constexpr Parameter position{"position", ParameterKind::position, Variable::at};
inline constexpr Parameter size{"size", ParameterKind::size, Variable::value};
// Where the caller supplies nodes, an operation that allocates takes this last.
inline constexpr Parameter supplied{"slot", ParameterKind::new_node, Variable::node};

}  // namespace parameters

struct BuiltIn {
  std::string_view name;
  ModelKind model;
  Growth growth;
  Gives gives;
  std::array<Parameter, 4> parameters;

  constexpr std::size_t parameter_count() const {
    std::size_t count = 0;
    while (count < parameters.size() && !parameters[count].name.empty()) ++count;
    return count;
  }
};

inline constexpr std::array kBuiltIns = [] {
  using namespace parameters;
  return std::array{
#define LISTCHECK_DETAIL_BRACED(...) \
  { __VA_ARGS__ }
#define LISTCHECK_ROW(name, model, growth, gives, taken, ...) \
  BuiltIn{#name, ModelKind::model, Growth::growth, Gives::gives, {LISTCHECK_DETAIL_BRACED taken}},
#define LISTCHECK_TOO LISTCHECK_ROW
#include <listcheck/detail/built_ins.inc>
#undef LISTCHECK_DETAIL_BRACED
  };
}();

// kOwnRow if the model has no such operation.
constexpr std::uint32_t row_of(ModelKind model, std::string_view name) {
  for (std::uint32_t row = 0; row < kBuiltIns.size(); ++row) {
    if (kBuiltIns[row].model == model && kBuiltIns[row].name == name) return row;
  }
  return kOwnRow;
}

}  // namespace listcheck::detail
