#include "fuzz/engine/native_coverage.hpp"

#include <algorithm>
#include <cstring>

// The linker's bounds of clang's edge counters. Their section is neither .data nor .bss, so putting a
// subject's globals back leaves them alone.
extern "C" {
extern std::uint8_t __start___sancov_cntrs[] __attribute__((weak, visibility("hidden")));
extern std::uint8_t __stop___sancov_cntrs[] __attribute__((weak, visibility("hidden")));
}

namespace listcheck::detail {
namespace {

// A subject's own threads are not watched.
thread_local Feedback* listener __attribute__((tls_model("initial-exec"))) = nullptr;

std::span<std::uint8_t> counters() { return {__start___sancov_cntrs, __stop___sancov_cntrs}; }

// The same wherever the program is loaded.
std::uint32_t site_of(const void* caller) {
  return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(caller) -
                                    reinterpret_cast<std::uintptr_t>(&has_native_coverage));
}

}  // namespace

bool has_native_coverage() { return !counters().empty(); }

void forget_native_edges() { std::fill(counters().begin(), counters().end(), 0); }

void begin_native_coverage(Feedback& feedback) {
  forget_native_edges();
  listener = &feedback;
}

void end_native_coverage(Feedback& feedback) {
  listener = nullptr;
  const std::span<const std::uint8_t> hits = counters();
  for (std::size_t first = 0; first < hits.size(); first += sizeof(std::uint64_t)) {
    std::uint64_t eight = 1;
    if (first + sizeof eight <= hits.size()) std::memcpy(&eight, &hits[first], sizeof eight);
    for (std::size_t edge = first; eight != 0 && edge < std::min(first + sizeof eight, hits.size()); ++edge) {
      if (hits[edge] != 0) feedback.add_edge(static_cast<std::uint32_t>(edge), hits[edge]);
    }
  }
}

// The linker's --wrap sends clang's hooks here. libFuzzer's own would not show the operands to our mutator.
#define LISTCHECK_COMPARISON_HOOK(name, Operand)                                                    \
  extern "C" void __wrap___sanitizer_cov_trace_##name(Operand left, Operand right) {                \
    if (listener != nullptr) listener->compared(site_of(__builtin_return_address(0)), left, right); \
  }
LISTCHECK_COMPARISON_HOOK(cmp1, std::uint8_t)
LISTCHECK_COMPARISON_HOOK(cmp2, std::uint16_t)
LISTCHECK_COMPARISON_HOOK(cmp4, std::uint32_t)
LISTCHECK_COMPARISON_HOOK(cmp8, std::uint64_t)
LISTCHECK_COMPARISON_HOOK(const_cmp1, std::uint8_t)
LISTCHECK_COMPARISON_HOOK(const_cmp2, std::uint16_t)
LISTCHECK_COMPARISON_HOOK(const_cmp4, std::uint32_t)
LISTCHECK_COMPARISON_HOOK(const_cmp8, std::uint64_t)

// `cases` holds their number, their width, and then each. Every case has an edge already, so this only
// offers the mutator one of them, in turn.
extern "C" void __wrap___sanitizer_cov_trace_switch(std::uint64_t value, const std::uint64_t* cases) {
  static std::uint64_t turn = 0;
  if (listener == nullptr || cases[0] == 0) return;
  const std::uint64_t other = cases[2 + turn++ % cases[0]];
  if (other != value) listener->offer(site_of(__builtin_return_address(0)), value, other);
}

}  // namespace listcheck::detail
