#include "props/adopt.hpp"

#include "props/chain.hpp"
#include "props/recognise.hpp"

namespace listcheck::detail {
namespace {

// In a map the node goes where its key belongs, wherever it was found.
void adopt(Subject& subject, Model& model, std::uint32_t list, Slot slot) {
  const SubjectSpec& spec = subject.spec();
  const auto read = [&](Field field) { return spec.has(field) ? subject.read(field, slot) : 0; };
  const Pool::Contents contents{read(Field::value), read(Field::key)};
  if (spec.model == ModelKind::map) {
    list = subject.bucket(contents.key);
    if (model.find_key(list, contents.key) != kNoSlot) return;
  }
  model.adopt(list, slot, contents);
}

void adopt_lists(Subject& subject, Reference& reference) {
  const Pool& pool = reference.model.pool();
  for (std::uint32_t list = 0; list < subject.spec().lists; ++list) {
    for (const Word handle : handles_in(subject, reference.nodes, list)) {
      Slot slot = reference.nodes.slot_of(handle);
      if (pool.full() || (slot != kNoSlot && pool.is_live(slot))) break;
      if (subject.spec().free == FreeKind::heap) reference.nodes.bind(slot = pool.lowest_free(), handle);
      adopt(subject, reference.model, list, slot);
    }
  }
}

void adopt_marked_nodes(Subject& subject, Reference& reference) {
  const SubjectSpec& spec = subject.spec();
  std::vector<bool> is_live(spec.capacity, true);
  if (spec.has(Field::used)) {
    for (std::uint32_t slot = 0; slot < spec.capacity; ++slot)
      is_live[slot] = subject.read(Field::used, slot) != 0;
  } else {
    ChainReader chains(subject, reference);
    for (const Slot slot : chains.free_nodes().nodes) is_live[slot] = false;
  }
  for (std::uint32_t slot = 0; slot < spec.capacity; ++slot) {
    if (is_live[slot]) adopt(subject, reference.model, 0, slot);
  }
}

}  // namespace

void adopt_live_nodes(Subject& subject, Reference& reference) {
  reference.model.clear();
  subject.spec().shows_order() ? adopt_lists(subject, reference) : adopt_marked_nodes(subject, reference);
}

}  // namespace listcheck::detail
