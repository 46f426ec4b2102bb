#include "search/contain/run_log.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "models/arena.hpp"
#include "support/errors.hpp"

namespace listcheck::detail {
namespace {

// A whole number of pages on every Linux.
constexpr std::size_t kGuardBytes = 64 * 1024;
constexpr std::size_t kLogBytes = (sizeof(RunLog) / kGuardBytes + 1) * kGuardBytes;

}  // namespace

std::uint64_t Tally::operations() const {
  std::uint64_t sum = 0;
  for (const std::uint64_t& count : by_operation) sum += load_relaxed(count);
  return sum;
}

void Tally::add(const Tally& other) {
  for (std::size_t i = 0; i < by_operation.size(); ++i)
    by_operation[i] += load_relaxed(other.by_operation[i]);
  for (std::size_t i = 0; i < refused_by_operation.size(); ++i)
    refused_by_operation[i] += load_relaxed(other.refused_by_operation[i]);
  for (std::size_t i = 0; i < list_was_used.size(); ++i)
    list_was_used[i] |= load_relaxed(other.list_was_used[i]);
  skipped += load_relaxed(other.skipped);
  has_freed |= load_relaxed(other.has_freed);
  traces += load_relaxed(other.traces);
  peak_live = std::max(peak_live, load_relaxed(other.peak_live));
  peak_bytes = std::max(peak_bytes, load_relaxed(other.peak_bytes));
  arena_bytes = std::max(arena_bytes, load_relaxed(other.arena_bytes));
}

void Tally::note_bytes(Word live_bytes, std::span<const Block> arena) {
  store_relaxed(peak_bytes, std::max(peak_bytes, live_bytes));
  store_relaxed(arena_bytes, bytes_in(arena));
}

bool is_well_formed(const Step& step, std::size_t index, const SubjectSpec& subject) {
  if (step.operation >= subject.operations.size()) return false;
  const Operation& operation = subject.operations[step.operation];
  Arguments rest = step;
  for (const Parameter& parameter : operation.parameters) {
    const Word word = std::exchange(rest[parameter], 0);
    const bool is_sound = parameter.kind != ParameterKind::node
                              ? word <= parameter.most || parameter.kind == ParameterKind::value
                          : is_adopted(word) ? static_cast<Slot>(word) < subject.capacity
                                             : is_of_step(word) && (word & kStepBits) < index;
    const bool is_omitted =
        word == operation.omitted[parameter] || (word == kOwnList && may_be_own_list(parameter, operation));
    if (!is_sound && !is_omitted) return false;
  }
  return rest == Arguments{};
}

Steps RunLog::trace(const SubjectSpec& subject) const {
  const std::size_t begun = length;
  Steps result(steps.begin(), steps.begin() + static_cast<std::ptrdiff_t>(std::min(begun, kLongestTrace)));
  std::size_t sound = 0;
  while (sound < result.size() && is_well_formed(result[sound], sound, subject)) ++sound;
  result.resize(sound);
  // Any step with that key asks for its bucket again.
  for (std::uint16_t index = 0; probe.is_running && index < subject.operations.size(); ++index) {
    const Operation& operation = subject.operations[index];
    if (!operation.takes(Variable::key) || operation.is_left_out || sound == kLongestTrace) continue;
    result.emplace_back(plain_step(subject, index))[Variable::key] = probe.key & all_ones(subject.key_bits);
    break;
  }
  return result;
}

SharedRunLog make_run_log() {
  void* whole = ::mmap(nullptr, kLogBytes + 2 * kGuardBytes, PROT_NONE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (whole == MAP_FAILED ||
      ::mprotect(static_cast<char*>(whole) + kGuardBytes, kLogBytes, PROT_READ | PROT_WRITE) != 0) {
    throw SystemError(std::string("cannot map memory to share with a child: ") + std::strerror(errno));
  }
  return SharedRunLog(reinterpret_cast<RunLog*>(static_cast<char*>(whole) + kGuardBytes));
}

void RunLogUnmapper::operator()(RunLog* log) const {
  ::munmap(reinterpret_cast<char*>(log) - kGuardBytes, kLogBytes + 2 * kGuardBytes);
}

}  // namespace listcheck::detail
