// An operation's parameters, with their kinds in the type so that a user's functions can be checked against
// them.
#pragma once

#include <algorithm>
#include <listcheck/detail/built_ins.hpp>

LISTCHECK_DETAIL_BEGIN_GLUE
namespace listcheck::detail {

struct BuiltInTag {};

template <ParameterKind... Kinds>
struct Takes {
  static constexpr std::array<ParameterKind, sizeof...(Kinds)> kKinds{Kinds...};
  static constexpr std::size_t count(ParameterKind kind) {
    return std::count(kKinds.begin(), kKinds.end(), kind);
  }

  std::array<Parameter, sizeof...(Kinds)> parameters{};
};

template <class T>
concept IsTakes = requires {
  T::kKinds;
};

template <ParameterKind... Left, ParameterKind... Right>
constexpr Takes<Left..., Right...> operator+(const Takes<Left...>& left, const Takes<Right...>& right) {
  Takes<Left..., Right...> both;
  std::copy(right.parameters.begin(), right.parameters.end(),
            std::copy(left.parameters.begin(), left.parameters.end(), both.parameters.begin()));
  return both;
}

// Any partner here only says that there is one. Which it is follows from the order.
template <ParameterKind Kind>
struct Taken : Takes<Kind> {
  constexpr explicit Taken(std::string_view name, bool has_partner = false) {
    this->parameters[0] = {.name = name, .kind = Kind, .partner = has_partner ? Variable::own : kNoVariable};
  }
  constexpr Takes<Kind> operator()(std::string_view name) const {
    return Taken(name, this->parameters[0].partner != kNoVariable);
  }
};

struct TakenRange : Takes<ParameterKind::node, ParameterKind::node> {
  constexpr TakenRange() : Takes((*this)("first", "last")) {}
  constexpr Takes operator()(std::string_view first, std::string_view last) const {
    return Taken<ParameterKind::node>(first) + Taken<ParameterKind::node>(last, true);
  }
};

template <std::uint32_t kRow, bool kIsSupplied, std::size_t... I>
constexpr auto takes_of_row(std::index_sequence<I...>) {
  if constexpr (kIsSupplied && kBuiltIns[kRow].growth == Growth::allocates) {
    return Takes<kBuiltIns[kRow].parameters[I].kind..., ParameterKind::new_node>{};
  } else {
    return Takes<kBuiltIns[kRow].parameters[I].kind...>{};
  }
}

template <std::uint32_t kRow, bool kIsSupplied>
using TakesOfRow =
    decltype(takes_of_row<kRow, kIsSupplied>(std::make_index_sequence<kBuiltIns[kRow].parameter_count()>{}));

// Nothing, for a meaning of the user's own.
template <class Meaning, ModelKind kModel, bool kIsSupplied>
constexpr auto takes_of() {
  if constexpr (std::is_base_of_v<BuiltInTag, Meaning>) {
    constexpr std::uint32_t kRow = row_of(kModel, Meaning::kName);
    return TakesOfRow<(kRow == kOwnRow ? 0 : kRow), kIsSupplied>{};
  } else {
    return Takes<>{};
  }
}

}  // namespace listcheck::detail
LISTCHECK_DETAIL_END_GLUE
