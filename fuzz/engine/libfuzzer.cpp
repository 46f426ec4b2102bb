#include "fuzz/engine/libfuzzer.hpp"

#include <fmt/core.h>

#include "fuzz/input.hpp"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*test)(const std::uint8_t*, std::size_t))
    __attribute__((weak));

namespace listcheck::detail {
namespace {

// libFuzzer clears and scans all of these for every input, so there are no more than a large subject needs.
// Their number is prime, so that features that are alike do not share one.
constexpr std::size_t kCounters = 16'381;
__attribute__((section("__libfuzzer_extra_counters"), used, aligned(64)))
std::uint8_t extra_counters[kCounters + 3];

FuzzTarget* driven = nullptr;

std::string_view view(const std::uint8_t* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

std::size_t deliver(const std::string& input, std::uint8_t* to) {
  std::copy(input.begin(), input.end(), to);
  return input.size();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  // libFuzzer gives up on a target whose first input has no feature.
  extra_counters[kCounters] = 1;
  driven->test(view(bytes, size));
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t limit,
                                               unsigned seed) {
  return deliver(driven->mutate(view(bytes, size), {}, limit, seed), bytes);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                                 const std::uint8_t* second, std::size_t second_size,
                                                 std::uint8_t* out, std::size_t limit, unsigned seed) {
  return deliver(driven->mutate(view(first, first_size), view(second, second_size), limit, seed), out);
}

std::string FuzzTarget::mutate(std::string_view input, std::string_view other, std::size_t limit,
                               std::uint32_t seed) {
  Steps steps = steps_of(input, subject_);
  // libFuzzer asks for a cross every other time, which is more than it is worth.
  if (!other.empty() && seed % 4 == 0) {
    mutator_.splice(steps, steps_of(other, subject_), seed);
  } else {
    mutator_.mutate(steps, seed, feedback_.mismatches());
  }
  return encode_input(steps, subject_, limit);
}

int FuzzTarget::drive(std::vector<std::string> arguments) {
  driven = this;
  // Of a flag that is given twice, the later counts. Leaks are the checked step's business.
  arguments.insert(arguments.begin() + 1,
                   {fmt::format("-max_len={}", longest_input_bytes(subject_)), "-detect_leaks=0"});
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  int count = static_cast<int>(pointers.size());
  pointers.push_back(nullptr);
  char** first = pointers.data();
  return LLVMFuzzerRunDriver(&count, &first, LLVMFuzzerTestOneInput);
}

void FuzzTarget::publish(std::uint32_t number) { extra_counters[number % kCounters] = 1; }

bool has_libfuzzer() { return LLVMFuzzerRunDriver != nullptr; }

}  // namespace listcheck::detail
