// Runs programs on sim65, cc65's simulator. The build gives its path as LISTCHECK_SIM65, or "".
#pragma once

#include <cstdint>
#include <cstdio>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "tests/helpers/scratch.hpp"

namespace listcheck::detail {

inline constexpr std::string_view kSim65 = LISTCHECK_SIM65;

// Addresses at which sim65 does a program a service. The C stack's pointer is at address 0.
inline constexpr std::uint16_t kSim65Write = 0xfff7, kSim65Exit = 0xfff9;

struct Sim65Run {
  bool exited = false;  // with 0 in A; not so after an opcode that it lacks
  std::string output;
  std::uint64_t cycles = 0;
};

// `memory` is loaded at address 0.
inline Sim65Run run_sim65(bool wdc, std::span<const std::uint8_t> memory, std::uint16_t start,
                          std::uint64_t most_cycles) {
  std::string file = "sim65\2";
  file += {static_cast<char>(wdc), 0, 0, 0, static_cast<char>(start), static_cast<char>(start >> 8)};
  file.append(memory.begin(), memory.end());
  const Scratch scratch;
  const std::string command = "'" + std::string(kSim65) + "' -c -x " + std::to_string(most_cycles) + " '" +
                              scratch.write("program", file) + "' 2>/dev/null";
  std::FILE* pipe = ::popen(command.c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot start sim65");
  Sim65Run run;
  char block[4096];
  while (const std::size_t size = std::fread(block, 1, sizeof block, pipe)) run.output.append(block, size);
  run.exited = ::pclose(pipe) == 0;
  if (!run.exited) return run;
  // The output ends in "N cycles", so a program should not end its own with a digit.
  const std::size_t count = run.output.find_last_not_of("0123456789", run.output.rfind(" cycles") - 1) + 1;
  run.cycles = std::stoull(run.output.substr(count));
  run.output.resize(count);
  return run;
}

}  // namespace listcheck::detail
