// Where a routine leaves the node, and how it says that it is full, is empty or found nothing.
#pragma once

#include "machine/starter/fields.hpp"

namespace listcheck::detail::starter {

struct Output {
  Port port;
  Numbering numbering;

  bool operator==(const Output&) const = default;
};

// A flag that is set, or clear if `value` is 0; or a port that holds `value`.
struct Test {
  enum class Kind : std::uint8_t { carry, zero, negative, equals };

  Kind kind = Kind::carry;
  unsigned value = 1;
  Port port;

  bool holds(const Run& run) const;
  bool operator==(const Test&) const = default;
};

struct Reply {
  std::optional<Output> result;
  std::optional<Test> failed;
  std::optional<Port> value;        // of the node that it popped
  std::optional<Test> also_failed;  // what the result then holds
  std::string result_note, failed_note, value_note;
  bool is_result_doubtful = false, is_failed_doubtful = false, is_value_doubtful = false;
};

// How often the best place gives a search's answer.
double rate_of_answers(Cpu cpu, const Structure& structure, std::span<const Trial> trials);

// One for each of the routines. `abi` is empty for assembly.
std::vector<Reply> find_replies(const Context& context, const Fit& fit, const Samples& samples,
                                const FoundFields& fields, std::string_view abi);

}  // namespace listcheck::detail::starter
