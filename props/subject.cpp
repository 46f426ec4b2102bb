#include <listcheck/detail/subject.hpp>

namespace listcheck::detail {

void Subject::list_elements(std::vector<Element>& elements, std::uint32_t most) {
  const bool is_table = spec_.model == ModelKind::table;
  const std::uint32_t places = is_table ? spec_.table_slots : most;
  for (std::uint32_t place = 0; place < places && most != 0; ++place) {
    if (is_table && read(Field::used, place) == 0) continue;
    elements.push_back({is_table ? read(Field::key, place) : 0, read(Field::value, place), place});
    --most;
  }
}

}  // namespace listcheck::detail
