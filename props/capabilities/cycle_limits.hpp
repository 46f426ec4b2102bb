#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace listcheck::detail {

// A subject that counts the cycles of its calls.
class CycleLimits {
 public:
  // By operation: the most that a call may take.
  using Limits = std::vector<std::optional<std::uint32_t>>;

  // "cycles", "T-states" or "M-cycles".
  virtual std::string_view cycle_unit() const = 0;
  // In place of its own, until restore_limits.
  virtual void impose_limits(const Limits& limits) = 0;
  virtual void restore_limits() = 0;

 protected:
  ~CycleLimits() = default;
};

}  // namespace listcheck::detail
