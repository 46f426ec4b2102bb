// Lines up several states of a sequence or a table, so that they can be compared by eye.
#pragma once

#include "report/drawing/elements.hpp"

namespace listcheck::detail {

// By column. It may end early.
using ElementRow = std::vector<std::optional<Element>>;

inline std::optional<Element> element_at(const ElementRow& row, std::size_t column) {
  return column < row.size() ? row[column] : std::nullopt;
}

// A column is a sequence's position, a table's slot, or where no slots are known, a key.
class Columns {
 public:
  // `states` are all that will be placed, and `expected` is the model's.
  Columns(const SubjectSpec& subject, std::span<const Elements* const> states, const Elements& expected);

  // "position", "slot", or empty where the columns need no heading.
  std::string_view caption() const;
  std::string heading(std::size_t column) const;

  ElementRow place(const Elements& state) const;
  // The same for what should be there. Where the place is the subject's to choose, each element goes where it
  // was `found`, or else where it was `earlier`.
  ElementRow place_beside(const Elements& due, const ElementRow& found, const ElementRow& earlier) const;

 private:
  static bool can_use_slots(const Elements& state);
  void add_keys(const Elements& state);

  const SubjectSpec& subject_;
  std::size_t slots_ = 0;   // 0 where the columns are not slots
  std::vector<Word> keys_;  // in rising order, and each as often as any one state has it
};

}  // namespace listcheck::detail
