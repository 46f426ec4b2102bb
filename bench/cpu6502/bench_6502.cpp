// Our 6502 beside sim65, on the same programs. Prints a Markdown table of emulated cycles per CPU second.
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "machine/cpu/mos6502.hpp"
#include "support/files.hpp"
#include "tests/helpers/sim65.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint16_t kStart = 0x0200;
constexpr std::uint64_t kMostCycles = 2'000'000'000;
constexpr int kRepeats = 3;

// sim65 leaves the last jump, to its exit, out of its count.
constexpr std::uint64_t kExitCycles = 3;

struct PlainBus {
  std::uint8_t* memory;

  std::uint8_t fetch(std::uint16_t address) const { return memory[address]; }
  std::uint8_t read(std::uint16_t address) const { return memory[address]; }
  std::uint8_t pull(std::uint16_t address) const { return memory[address]; }
  void write(std::uint16_t address, std::uint8_t byte) const { memory[address] = byte; }
  void push(std::uint16_t address, std::uint8_t byte) const { memory[address] = byte; }
  static std::uint8_t in(std::uint16_t) { return 0; }
  static void out(std::uint16_t, std::uint8_t) {}
  static void compared(std::uint16_t, std::uint16_t) {}
};

std::uint64_t run_ours(std::vector<std::uint8_t> memory) {
  memory.resize(0x10000, 0xff);  // as sim65 fills it
  PlainBus bus{memory.data()};
  Mos6502State state{.pc = kStart};
  std::uint64_t cycles = 0;
  while (state.pc != kSim65Exit && state.halt == Halt::running && cycles < kMostCycles) {
    cycles += Mos6502<Cpu::mos6502>::step(state, bus);
  }
  return cycles;
}

double cpu_seconds(int whose) {
  rusage usage{};
  ::getrusage(whose, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec) + static_cast<double>(usage.ru_utime.tv_usec) / 1e6;
}

template <class Run>
double best_seconds(int whose, Run run) {
  double best = std::numeric_limits<double>::infinity();
  for (int i = 0; i < kRepeats; ++i) {
    const double start = cpu_seconds(whose);
    run();
    best = std::min(best, cpu_seconds(whose) - start);
  }
  return best;
}

bool print_row(const char* name) {
  const std::string code = read_bytes(fmt::format("{}/{}.bin", LISTCHECK_PROGRAMS, name), kMebibyte);
  std::vector<std::uint8_t> memory(kStart);
  memory.insert(memory.end(), code.begin(), code.end());

  std::uint64_t cycles = 0;
  Sim65Run peer;
  const double ours = best_seconds(RUSAGE_SELF, [&] { cycles = run_ours(memory); });
  const double theirs =
      best_seconds(RUSAGE_CHILDREN, [&] { peer = run_sim65(false, memory, kStart, kMostCycles); });
  if (!peer.exited || cycles < peer.cycles || cycles > peer.cycles + kExitCycles) {
    fmt::print(stderr, "{}: we counted {} cycles and sim65 {}\n", name, cycles, peer.cycles);
    return false;
  }
  const double millions = static_cast<double>(cycles) / 1e6;
  fmt::print("| {} | {:.0f} | {:.0f} | {:.1f} |\n", name, millions / ours, millions / theirs, theirs / ours);
  return true;
}

}  // namespace
}  // namespace listcheck::detail

int main() {
  fmt::print("| 6502 program | listcheck, M cycles/s | sim65, M cycles/s | ratio |\n|---|---|---|---|\n");
  for (const char* name : {"walk", "sieve", "multiply"}) {
    if (!listcheck::detail::print_row(name)) return 1;
  }
  return 0;
}
