#include "props/values/contents.hpp"

#include <fmt/core.h>

#include <utility>

#include "models/trace_text.hpp"
#include "props/number_text.hpp"

namespace listcheck::detail {
namespace {

// Beyond the model's, so that those which are there by mistake can be named.
constexpr std::uint32_t kSpareEntries = 8;

}  // namespace

std::span<const Element> ContentsCheck::read(std::uint32_t expected_size) {
  found_.clear();
  size_ = spec_.has(Field::live_count) ? subject_.read(Field::live_count, 0) : expected_size;
  if (spec_.model == ModelKind::table) {
    if (spec_.has(Field::key)) subject_.list_elements(found_, spec_.capacity + kSpareEntries);
  } else if (spec_.has(Field::value)) {
    subject_.list_elements(found_, static_cast<std::uint32_t>(std::min<Word>(
                                       size_, spec_.any_order ? spec_.capacity : expected_size)));
  }
  return found_;
}

void ContentsCheck::check(const Model& model, Findings& findings) {
  const Word size = model.pool().live();
  read(model.pool().live());
  if (spec_.has(Field::key)) {
    check_entries(model, findings);
  } else if (spec_.has(Field::value)) {
    spec_.any_order ? check_in_any_order(model, findings) : check_in_order(model, findings);
  }
  if (size_ == size) return;
  findings.add(Property::count, Cell{Field::live_count, 0},
               [&] {
                 return fmt::format("size: expected {}, found {}", size,
                                    number_text(spec_, Field::live_count, size_));
               },
               {&size, 1});
}

void ContentsCheck::check_in_order(const Model& model, Findings& findings) const {
  const Slot* slot = model.list(0).begin();
  for (const Element& item : found_) {
    const Word& expected = model.pool()[*slot++].value;
    if (item.value == expected) [[likely]]
      continue;
    findings.add(Property::order, Cell{Field::value, item.place},
                 [&] {
                   return fmt::format("item {}: expected {}, found {}", item.place, spell(expected),
                                      spell(item.value));
                 },
                 {&expected, 1});
  }
}

// The fewer must be among the more. Most items stay where they were, and need no sorting.
void ContentsCheck::check_in_any_order(const Model& model, Findings& findings) {
  const Sequence& items = model.list(0);
  misplaced_.clear();
  unmatched_.clear();
  for (std::uint32_t place = 0; place < std::max<std::size_t>(items.size(), found_.size()); ++place) {
    const bool is_held = place < items.size(), is_found = place < found_.size();
    if (is_held && is_found && model.pool()[items[place]].value == found_[place].value) continue;
    if (is_held) unmatched_.push_back(model.pool()[items[place]].value);
    if (is_found) misplaced_.push_back(found_[place]);
  }
  std::sort(unmatched_.begin(), unmatched_.end());
  std::sort(misplaced_.begin(), misplaced_.end(), [](const Element& one, const Element& other) {
    return std::pair(one.value, one.place) < std::pair(other.value, other.place);
  });
  std::vector<Word> lacking;
  std::vector<Element> extra;
  auto due = unmatched_.begin();
  for (const Element& item : misplaced_) {
    while (due != unmatched_.end() && *due < item.value) lacking.push_back(*due++);
    if (due != unmatched_.end() && *due == item.value) {
      ++due;
    } else {
      extra.push_back(item);
    }
  }
  lacking.insert(lacking.end(), due, unmatched_.end());
  for (std::size_t index = 0; index < std::min(extra.size(), lacking.size()); ++index) {
    findings.add(
        Property::order, Cell{Field::value, extra[index].place},
        [&] {
          return fmt::format("item {} is {}, which is one too many, and a {} is missing", extra[index].place,
                             spell(extra[index].value), spell(lacking[index]));
        },
        lacking);
  }
}

void ContentsCheck::check_entries(const Model& model, Findings& findings) {
  const Pool& pool = model.pool();
  ++round_;
  std::uint32_t met = 0;
  for (const Element& entry : found_) {
    const Slot slot = model.find_key(0, entry.key);
    if (slot == kNoSlot || std::exchange(last_met_[slot], round_) == round_) [[unlikely]] {
      findings.add(Property::ownership, Cell{Field::key, entry.place}, [&] {
        return fmt::format(fmt::runtime(slot == kNoSlot ? "key {} is in the table, and should not be"
                                                        : "key {} is in the table twice"),
                           spell(entry.key));
      });
      continue;
    }
    ++met;
    if (entry.value == pool[slot].value || !spec_.has(Field::value)) [[likely]]
      continue;
    findings.add(Property::value, Cell{Field::value, entry.place},
                 [&] {
                   return fmt::format("the value of key {}: expected {}, found {}", spell(entry.key),
                                      spell(pool[slot].value), spell(entry.value));
                 },
                 {&pool[slot].value, 1});
  }
  if (met == pool.live() || found_.size() == spec_.capacity + kSpareEntries) return;
  for (std::uint32_t index = 0; index < pool.live(); ++index) {
    const Slot slot = pool.live_node(index);
    if (last_met_[slot] == round_) continue;
    findings.add(Property::ownership, std::nullopt,
                 [&] { return fmt::format("key {} is missing from the table", spell(pool[slot].key)); });
  }
}

}  // namespace listcheck::detail
