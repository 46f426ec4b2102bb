#pragma once

#include <cstdint>
#include <string_view>

namespace listcheck::detail {

// Why a step was not applied.
enum class Skip : std::uint8_t {
  none,
  no_node,
  slot_reused,
  null_node,
  free_node,
  wrong_list,
  same_list,
  same_node,
  backward_range,
  no_position,
  not_adopted,
  key_present,
  would_be_dropped,
  nothing_to_supply,
  at_capacity,
  required,
  left_out,
};

constexpr std::string_view explain(Skip skip) {
  switch (skip) {
    case Skip::none: break;
    case Skip::no_node: return "the step that it names gave no node";
    case Skip::slot_reused: return "the node that it names was freed, and its slot reused";
    case Skip::null_node: return "the subject does not tolerate null";
    case Skip::free_node: return "the subject does not tolerate a free node";
    case Skip::wrong_list: return "the subject does not tolerate the wrong list";
    case Skip::same_list: return "it needs two different lists";
    case Skip::same_node: return "it needs two different nodes";
    case Skip::backward_range: return "the range ends before it begins";
    case Skip::no_position: return "the position is past the end";
    case Skip::not_adopted: return "init left no node in the place that it names";
    case Skip::would_be_dropped: return "the node that it names might be dropped to make room";
    case Skip::key_present: return "the key is present, and nothing says what a duplicate does";
    case Skip::nothing_to_supply: return "there is no such free node to supply";
    case Skip::at_capacity: return "the capacity is reached";
    case Skip::required: return "what it requires is false";
    case Skip::left_out: return "the operation is left out";
  }
  return {};
}

}  // namespace listcheck::detail
