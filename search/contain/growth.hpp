#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace listcheck::detail {

inline constexpr std::string_view kCutShortNote =
    "some traces were cut short because the subject's memory kept growing: its operations may leak";

// Watches the memory of this process, so that a subject that leaks cannot grow the run. It looks once in a
// tick of the kernel's clock, so asking is cheap.
class MemoryGrowth {
 public:
  static constexpr std::uint64_t kMostBytes = std::uint64_t{64} << 20;
  static constexpr std::uint32_t kMostStepsBetweenLooks = 256;

  explicit MemoryGrowth(std::uint32_t capacity = 0);

  // Since the first look. The process should then make way for a new one.
  bool exceeds(std::uint64_t bytes = kMostBytes);

  void begin_trace() { at_trace_start_.reset(); }
  // How many steps may run before asking again: fewer where they are slow, and none once this trace alone has
  // taken far more than its nodes could need.
  std::uint32_t steps_allowed();

 private:
  // Says whether it was time to.
  bool look();

  std::uint64_t most_in_a_trace_;
  std::uint64_t bytes_ = 0;
  std::optional<std::uint64_t> at_first_, at_trace_start_;
  long looked_at_ = -1;
  std::uint32_t steps_ = 16;
};

}  // namespace listcheck::detail
