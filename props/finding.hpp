#pragma once

#include <listcheck/detail/vocabulary.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace listcheck::detail {

struct Cell {
  Field field = Field::next;
  std::uint32_t index = 0;

  bool operator==(const Cell&) const = default;
};

// One thing that a step got wrong.
struct Finding {
  Property property = Property::crash;
  std::string message;
  std::optional<Cell> cell;  // the field that holds the wrong thing, where one does
  std::vector<Word> right;   // what the cell might have held instead, where that is known
};

// The findings of one step, less those of the properties that are skipped.
class Findings {
 public:
  // One broken link can make thousands of nodes wrong.
  static constexpr std::size_t kMostPerProperty = 8;

  explicit Findings(PropertySet skipped) : skipped_(skipped) {}

  // `message` is only called for a finding that is kept.
  template <class Message>
  [[gnu::noinline, gnu::cold]] void add(Property property, std::optional<Cell> cell, Message message,
                                        std::span<const Word> right = {}) {
    if (skipped_.has(property)) return;
    broken_.add(property);
    std::size_t alike = 0;
    for (const Finding& finding : list_) alike += finding.property == property ? 1 : 0;
    if (alike < kMostPerProperty) list_.push_back({property, message(), cell, {right.begin(), right.end()}});
  }

  void clear() {
    broken_ = {};
    list_.clear();
  }

  PropertySet broken() const { return broken_; }
  const std::vector<Finding>& list() const { return list_; }

 private:
  PropertySet skipped_;
  PropertySet broken_;
  std::vector<Finding> list_;
};

}  // namespace listcheck::detail
