#pragma once

#include "models/request.hpp"
#include "props/node_index.hpp"

namespace listcheck::detail {

void add_offsets(Call& call, const Signature& operation, const Request& request, const Model& model);

// A request in the subject's terms, but for `operation` and `noise`. `model` is as it is before the call.
[[gnu::always_inline]] inline void write_call(Call& call, const Signature& operation, const Request& request,
                                              const Model& model, const NodeIndex& nodes) {
  copy_arguments(operation, request, call);
  if (operation.takes(Variable::key)) call[Variable::list] = request.list();
  for (const Parameter& parameter : operation.nodes) {
    const Slot slot = request.slot(parameter);
    const auto list = static_cast<std::uint32_t>(parameter.home == kNoVariable ? 0 : request[parameter.home]);
    call[parameter] = slot == kNoSlot ? nodes.null(list) : nodes.handle(slot);
  }
  if (operation.has_offsets) [[unlikely]]
    add_offsets(call, operation, request, model);
  call.misuse = request.misuse != Misuse::none;
  call.live = model.pool().live();
  call.length =
      operation.takes(Variable::list) ? model.list(request.list()).size() : model.length(request.list());
}

}  // namespace listcheck::detail
