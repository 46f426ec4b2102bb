#include "props/chain.hpp"

namespace listcheck::detail {

ChainReader::ChainReader(Subject& subject, const Reference& reference, Strangers strangers)
    : subject_(subject), reference_(reference), strangers_(strangers), passed_(subject.spec().capacity) {}

const Chain& ChainReader::list(std::uint32_t list) {
  const SubjectSpec& spec = subject_.spec();
  const Sequence& expected = reference_.model.list(list);
  const Word null = reference_.nodes.null(list);
  start();
  if (spec.has(Field::entry)) {
    read_array(Field::entry, list * spec.capacity, subject_.read(Field::size, list), true);
  } else if (spec.has(Field::next)) {
    const Word first = spec.has(Field::head) ? subject_.read(Field::head, list)
                       : expected.empty()    ? null
                                             : reference_.nodes.handle(expected.front());
    read_links({Field::head, list}, first, Field::next, null, spec.links == Links::ring, true);
  } else {
    chain_.nodes.assign(expected.begin(), expected.end());
    chain_.links.assign(expected.size() + 1, {Field::head, list});
  }
  return chain_;
}

const Chain& ChainReader::free_nodes() {
  const SubjectSpec& spec = subject_.spec();
  start();
  if (spec.free == FreeKind::stack) {
    read_array(Field::free_entry, 0, subject_.read(Field::free_size, 0), false);
  } else {
    read_links({Field::free_head, 0}, subject_.read(Field::free_head, 0), spec.free_link(),
               reference_.free.null, false, false);
  }
  return chain_;
}

void ChainReader::start() {
  for (const Slot slot : chain_.nodes) passed_[slot] = false;
  chain_.nodes.clear();
  chain_.links.clear();
  chain_.end = Chain::End::proper;
}

bool ChainReader::enter(Cell cell, Word handle, bool wants_live) {
  chain_.links.push_back(cell);
  chain_.last_link = handle;
  const Slot slot = reference_.nodes.slot_of(handle);
  const auto is_stranger = [&] {
    return strangers_ == Strangers::refused && reference_.model.pool().is_live(slot) != wants_live;
  };
  chain_.end = slot == kNoSlot ? Chain::End::wild
               : is_stranger() ? Chain::End::stranger
               : passed_[slot] ? Chain::End::repeat
                               : Chain::End::proper;
  if (chain_.end != Chain::End::proper) return false;
  passed_[slot] = true;
  chain_.nodes.push_back(slot);
  return true;
}

void ChainReader::read_array(Field entry, std::uint32_t base, Word size, bool wants_live) {
  const std::uint32_t capacity = subject_.spec().capacity;
  const Cell size_cell{entry == Field::entry ? Field::size : Field::free_size, base / capacity};
  if (size > capacity) chain_.end = Chain::End::overlong;
  for (std::uint32_t index = 0; size <= capacity && index < size; ++index) {
    if (!enter({entry, base + index}, subject_.read(entry, base + index), wants_live)) return;
  }
  chain_.links.push_back(size_cell);
  chain_.last_link = size;
}

// Ends because no node is entered twice.
void ChainReader::read_links(Cell head, Word first, Field link, Word null, bool is_ring, bool wants_live) {
  Cell cell = head;
  Word handle = first;
  while (handle != (is_ring && !chain_.nodes.empty() ? first : null)) {
    if (!enter(cell, handle, wants_live)) return;
    cell = {link, chain_.nodes.back()};
    handle = subject_.read(link, cell.index);
  }
  chain_.links.push_back(cell);
  chain_.last_link = handle;
}

}  // namespace listcheck::detail
