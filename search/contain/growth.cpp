#include "search/contain/growth.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "support/file_descriptor.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint64_t kMostBytesInATrace = std::uint64_t{192} << 20;
constexpr std::uint64_t kMostBytesPerNode = 64 << 10;
// What is mapped and never touched costs little, but the mappings do run out.
constexpr std::uint64_t kMappedPerResident = 64;

// Without what is shared, such as the log and a proof's states.
std::optional<std::uint64_t> bytes_in_use() {
  const FileDescriptor file(::open("/proc/self/statm", O_RDONLY | O_CLOEXEC));
  char text[128] = {};
  if (!file || ::read(file.get(), text, sizeof text - 1) <= 0) return std::nullopt;
  char* rest = text;
  const std::uint64_t mapped = std::strtoull(rest, &rest, 10);
  const std::uint64_t resident = std::strtoull(rest, &rest, 10);
  const std::uint64_t shared = std::strtoull(rest, &rest, 10);
  return (resident - shared + mapped / kMappedPerResident) * static_cast<std::uint64_t>(::getpagesize());
}

}  // namespace

MemoryGrowth::MemoryGrowth(std::uint32_t capacity)
    : most_in_a_trace_(kMostBytesInATrace + capacity * kMostBytesPerNode) {}

bool MemoryGrowth::look() {
  timespec time{};
  ::clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  if (std::exchange(looked_at_, time.tv_nsec) == time.tv_nsec) return false;
  bytes_ = bytes_in_use().value_or(bytes_);
  if (!at_first_) at_first_ = bytes_;
  return true;
}

bool MemoryGrowth::exceeds(std::uint64_t bytes) {
  look();
  return bytes_ > *at_first_ + bytes;
}

std::uint32_t MemoryGrowth::steps_allowed() {
  if (!look()) return steps_ = std::min(2 * steps_, kMostStepsBetweenLooks);
  if (!at_trace_start_) at_trace_start_ = bytes_;
  steps_ = std::max(steps_ / 4, 1U);
  return bytes_ > *at_trace_start_ + most_in_a_trace_ ? 0 : steps_;
}

}  // namespace listcheck::detail
