#include "report/drawing/columns.hpp"

#include <algorithm>
#include <iterator>
#include <map>

namespace listcheck::detail {
namespace {

// An adapter may give any number as a slot.
constexpr std::size_t kMostSlotsDrawn = 1 << 18;

void put_in_column(ElementRow& row, std::size_t column, const Element& element) {
  if (row.size() <= column) row.resize(column + 1);
  row[column] = element;
}

}  // namespace

Columns::Columns(const SubjectSpec& subject, std::span<const Elements* const> states,
                 const Elements& expected)
    : subject_(subject) {
  if (!subject.has_keys()) return;
  if (std::all_of(states.begin(), states.end(), [&](const Elements* each) { return can_use_slots(*each); })) {
    slots_ = subject.table_slots;
    for (const Elements* state : states) {
      for (const Element& entry : state->elements) slots_ = std::max<std::size_t>(slots_, entry.place + 1);
    }
  }
  if (slots_ != 0) return;
  for (const Elements* state : states) add_keys(*state);
  add_keys(expected);
}

// Not if two entries share one, as in a bucket.
bool Columns::can_use_slots(const Elements& state) {
  std::vector<std::uint32_t> slots;
  for (const Element& entry : state.elements) slots.push_back(entry.place);
  std::sort(slots.begin(), slots.end());
  return slots.empty() || (state.has_slots && slots.back() < kMostSlotsDrawn &&
                           std::adjacent_find(slots.begin(), slots.end()) == slots.end());
}

void Columns::add_keys(const Elements& state) {
  std::vector<Word> keys, all;
  for (const Element& entry : state.elements) keys.push_back(entry.key);
  std::sort(keys.begin(), keys.end());
  std::set_union(keys_.begin(), keys_.end(), keys.begin(), keys.end(), std::back_inserter(all));
  keys_ = std::move(all);
}

std::string_view Columns::caption() const {
  if (subject_.has_keys()) return slots_ != 0 ? "slot" : "";
  return subject_.any_order && !shows_elements(subject_) ? "" : "position";
}

std::string Columns::heading(std::size_t column) const {
  return subject_.has_keys() && column >= slots_ ? "any" : std::to_string(column);
}

ElementRow Columns::place(const Elements& state) const {
  ElementRow row(std::max(slots_, keys_.size()));
  for (const Element& element : state.elements) {
    std::size_t column = element.place;
    if (!keys_.empty()) {
      column =
          static_cast<std::size_t>(std::lower_bound(keys_.begin(), keys_.end(), element.key) - keys_.begin());
      while (row[column]) ++column;
    }
    put_in_column(row, column, element);
  }
  return row;
}

ElementRow Columns::place_beside(const Elements& due, const ElementRow& found,
                                 const ElementRow& earlier) const {
  if (slots_ == 0 && !(subject_.any_order && shows_elements(subject_))) return place(due);
  const auto identity = [&](const Element& element) { return slots_ != 0 ? element.key : element.value; };
  ElementRow row(found.size());
  std::multimap<Word, Element> unplaced;
  for (const Element& element : due.elements) {
    const std::optional<Element> there = element_at(found, element.place);
    if (slots_ == 0 && there && there->value == element.value) {
      row[element.place] = element;
    } else {
      unplaced.emplace(identity(element), element);
    }
  }
  const auto follow = [&](const ElementRow& guide) {
    for (std::size_t column = 0; column < guide.size(); ++column) {
      if (!guide[column] || element_at(row, column)) continue;
      if (auto match = unplaced.extract(identity(*guide[column]))) put_in_column(row, column, match.mapped());
    }
  };
  follow(found);
  if (slots_ != 0) follow(earlier);
  std::size_t column = slots_;
  for (const auto& each : unplaced) {
    while (element_at(row, column)) ++column;
    put_in_column(row, column, each.second);
  }
  return row;
}

}  // namespace listcheck::detail
