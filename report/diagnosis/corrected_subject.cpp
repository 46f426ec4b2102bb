#include "report/diagnosis/corrected_subject.hpp"

#include <algorithm>

namespace listcheck::detail {

CorrectedSubject::CorrectedSubject(Subject& subject, const Correction& correction)
    : subject_(subject), correction_(correction) {
  spec_ = subject.spec();
  spec_.watched = spec_.watched - PropertySet{Property::interrupt};
  spec_.links = correction.links.value_or(spec_.links);
  handles_ = subject.handles();
}

Outcome CorrectedSubject::reset() {
  const Outcome outcome = subject_.reset();
  const Handles& own = subject_.handles();
  std::copy(own.nulls.begin(), own.nulls.end(), handles_.nulls.begin());
  // On the heap, the checker keeps the nodes.
  if (spec_.free != FreeKind::heap) std::copy(own.nodes.begin(), own.nodes.end(), handles_.nodes.begin());
  handles_.free_null = own.free_null;
  handles_.arena = own.arena;
  handles_.version = own.version;
  if (correction_.null) {
    if (own.free_null == own.nulls.front()) handles_.free_null = correction_.null;
    std::fill(handles_.nulls.begin(), handles_.nulls.end(), *correction_.null);
  }
  return outcome;
}

Outcome CorrectedSubject::apply(const Call& call) {
  Outcome outcome = correction_.apply ? correction_.apply(call) : subject_.apply(call);
  if (correction_.null && spec_.operations[call.operation].has_result)
    outcome.failed |= outcome.result == *correction_.null;
  return outcome;
}

Word CorrectedSubject::read(Field field, std::uint32_t index) {
  if (!spec_.has_nodes() && !spec_.has(field)) return 0;
  if (spec_.has_nodes() && is_node_field(field)) subject_.handles().nodes[index] = handles_.nodes[index];
  return correction_.read ? correction_.read(field, index) : subject_.read(field, index);
}

// An adapter's table has no cells to read, and so none to correct.
void CorrectedSubject::list_elements(std::vector<Element>& elements, std::uint32_t most) {
  const bool has_cells = spec_.model == ModelKind::sequence || spec_.table_slots != 0;
  if (correction_.read && has_cells) return Subject::list_elements(elements, most);
  subject_.list_elements(elements, most);
}

void CorrectedSubject::observe(View& view) {
  for (const Field field : kAllFields) {
    for (std::uint32_t index = 0; index < spec_.cells_of(field); ++index)
      view.set(field, index, read(field, index));
  }
}

}  // namespace listcheck::detail
