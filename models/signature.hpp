#pragma once

#include <listcheck/detail/built_ins.hpp>

#include "models/step.hpp"

namespace listcheck::detail {

// The parameter must have a variable that is still free.
constexpr void extend(Signature& signature, const Parameter& added) {
  signature.parameters.push_back(added);
  signature.has_offsets |= added.least != 0;
  signature.nodes = signature.plain = {};
  signature.live_node_count = 0;
  for (Parameter& parameter : signature.parameters) {
    for (const Parameter& other : signature.parameters) {
      parameter.is_home |= other.home == parameter.variable;
      if (other.kind == ParameterKind::list && other.partner == parameter.variable)
        parameter.partner = other.variable;
    }
    const bool is_node = parameter.kind == ParameterKind::node;
    const bool is_new_node = parameter.kind == ParameterKind::new_node;
    if (is_node) signature.nodes.insert(signature.live_node_count++, parameter);
    if (is_new_node) signature.nodes.push_back(parameter);
    if (!is_node && !parameter.is_home) signature.plain.push_back(parameter);
    signature.variables.add(parameter.variable);
    signature.kinds.add(parameter.kind);
    signature.omitted[parameter] = is_node             ? kNullNode
                                   : is_new_node       ? kNoSlot
                                   : parameter.is_home ? kOwnList
                                                       : 0;
    signature.compares_values |= parameter.is_compared;
    signature.has_partners |= parameter.partner != kNoVariable || signature.nodes.size() > 1;
  }
}

// Without the parameters' ranges, which depend on the subject. `is_supplied`: the caller supplies the nodes.
constexpr Signature signature_of(std::uint32_t row, bool is_supplied) {
  const BuiltIn& built_in = kBuiltIns[row];
  Signature signature{.row = row, .growth = built_in.growth, .gives = built_in.gives};
  for (std::size_t index = 0; index < built_in.parameter_count(); ++index)
    extend(signature, built_in.parameters[index]);
  if (is_supplied && built_in.growth == Growth::allocates) extend(signature, parameters::supplied);
  return signature;
}

}  // namespace listcheck::detail
