#include "report/drawing/elements.hpp"

#include <algorithm>

#include "models/trace_text.hpp"

namespace listcheck::detail {
namespace {

// Beyond the capacity, for those that are there by mistake.
constexpr std::uint32_t kSurplusEntries = 8;

// An entry that comes without a slot is numbered by where it is appended, so a second reading tells.
bool gives_slots(Subject& subject, const Element& first) {
  std::vector<Element> twice{first};
  subject.list_elements(twice, 1);
  return twice.back().place == first.place;
}

}  // namespace

bool shows_elements(const SubjectSpec& subject) {
  return subject.has(Field::key) || subject.has(Field::value);
}

Elements found_elements(Subject& subject, std::uint32_t most_items) {
  const SubjectSpec& spec = subject.spec();
  Elements found;
  if (spec.has(Field::live_count)) found.size = subject.read(Field::live_count, 0);
  if (spec.has(Field::key)) {
    subject.list_elements(found.elements, spec.capacity + kSurplusEntries);
    found.has_slots =
        spec.table_slots != 0 || (!found.elements.empty() && gives_slots(subject, found.elements.front()));
  } else if (spec.has(Field::value)) {
    subject.list_elements(found.elements,
                          static_cast<std::uint32_t>(std::min<Word>(found.size.value_or(0), most_items)));
  }
  return found;
}

Elements expected_elements(const Model& model, const SubjectSpec& subject) {
  Elements expected;
  std::vector<Element>& elements = expected.elements;
  if (subject.has(Field::live_count)) expected.size = model.pool().live();
  for (std::uint32_t list = 0; list < subject.lists; ++list) {
    for (const Slot slot : model.list(list))
      elements.push_back({subject.has_keys() ? model.pool()[slot].key : 0, model.pool()[slot].value});
  }
  if (subject.has_keys() || (subject.any_order && !shows_elements(subject))) {
    std::sort(elements.begin(), elements.end(), [](const Element& one, const Element& other) {
      return std::pair(one.key, one.value) < std::pair(other.key, other.value);
    });
  }
  for (std::uint32_t place = 0; place < elements.size(); ++place) elements[place].place = place;
  return expected;
}

std::string element_text(const Element& element, const SubjectSpec& subject) {
  if (!subject.has_keys()) return spell(element.value);
  const bool is_set = subject.has(Field::key) && !subject.has(Field::value);
  return is_set ? spell(element.key) : spell(element.key) + "=" + spell(element.value);
}

}  // namespace listcheck::detail
