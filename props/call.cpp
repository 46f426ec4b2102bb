#include "props/call.hpp"

namespace listcheck::detail {

// Numbers count from their least. A block is given by its address, and comes with its size.
void add_offsets(Call& call, const Signature& operation, const Request& request, const Model& model) {
  for (const Parameter& parameter : operation.parameters)
    call[parameter] += static_cast<Word>(parameter.least);
  if (model.kind() != ModelKind::allocator) return;
  for (const Parameter& parameter : operation.live_nodes()) {
    const Block block = request.slot(parameter) == kNoSlot ? Block{} : model.block(request.slot(parameter));
    call[parameter] = block.address;
    if (parameter.variable != Variable::node) continue;
    call[Variable::key] = block.size;
    if (!operation.takes(ParameterKind::size)) call[Variable::value] = block.size;
  }
}

}  // namespace listcheck::detail
