#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "tests/helpers/cpu_vectors.hpp"
#include "tests/machine/cpu6502/board.hpp"

namespace listcheck::detail {
namespace {

bool jams(Cpu cpu, std::uint8_t opcode) {
  return cpu == Cpu::mos6502 && (opcode & 0x0f) == 2 && (opcode < 0x80 || (opcode & 0x10) != 0);
}

// sha, shx, shy or tas, across a page.
bool is_unpredictable(const Board& before) {
  const std::uint8_t opcode = before.bus.read(before.state.pc);
  const std::uint8_t operand = before.bus.read(before.state.pc + 1);
  if (before.cpu != Cpu::mos6502) return false;
  if (opcode == 0x93) return before.bus.read(operand) + before.state.y > 0xff;
  if (opcode == 0x9c) return operand + before.state.x > 0xff;
  return (opcode == 0x9b || opcode == 0x9e || opcode == 0x9f) && operand + before.state.y > 0xff;
}

// The vectors' count, but for the NOPs that they are known to list wrongly.
unsigned true_cycles(const Board& before, unsigned listed) {
  const std::uint8_t opcode = before.bus.memory[before.state.pc];
  if (before.cpu == Cpu::wdc65c02) return opcode == 0x5c ? 8 : listed;
  if (opcode == 0x0c) return 4;
  if ((opcode & 0x1f) != 0x1c || opcode == 0x9c || opcode == 0xbc) return listed;
  return before.bus.read(before.state.pc + 1) + before.state.x > 0xff ? 5 : 4;
}

void load(Board& board, const VectorState& initial) {
  board.state = {};
  board.state.pc = initial["pc"];
  board.state.a = initial["a"];
  board.state.x = initial["x"];
  board.state.y = initial["y"];
  board.state.s = initial["s"];
  board.state.set_p(initial["p"]);
  for (const VectorByte& cell : initial.ram) board.bus.memory[cell.address] = cell.byte;
  board.bus.forget_accesses();
}

// What the core does otherwise than the vector, or "".
std::string differences(Board& board, const CpuVector& vector) {
  std::string found;
  const auto compare = [&](const char* what, unsigned ours, unsigned theirs) {
    if (ours == theirs) return;
    found +=
        std::string(" ") + what + " is " + std::to_string(ours) + ", not " + std::to_string(theirs) + ";";
  };
  load(board, vector.initial);
  const bool jam = jams(board.cpu, board.bus.memory[board.state.pc]);
  const Halt halt = jam || is_unpredictable(board) ? Halt::illegal : Halt::running;
  const unsigned expected_cycles = true_cycles(board, vector.cycles);
  const unsigned cycles = board.step();
  compare("halt", static_cast<unsigned>(board.state.halt), static_cast<unsigned>(halt));
  if (!jam) compare("cycles", cycles, expected_cycles);
  compare("pc", board.state.pc, (jam ? vector.initial : vector.final)["pc"]);
  compare("a", board.state.a, vector.final["a"]);
  compare("x", board.state.x, vector.final["x"]);
  compare("y", board.state.y, vector.final["y"]);
  compare("s", board.state.s, vector.final["s"]);
  compare("p", board.state.p() | 0x30, vector.final["p"] | 0x30);
  for (const VectorByte& cell : vector.final.ram)
    compare("a byte", board.bus.memory[cell.address], cell.byte);
  for (const FlatBus::Access& write : board.bus.writes) {
    const auto listed = [&](const VectorByte& cell) { return cell.address == write.address; };
    if (std::none_of(vector.final.ram.begin(), vector.final.ram.end(), listed)) found += " a stray write;";
  }
  return found;
}

void check_every_vector(Cpu cpu, const std::string& path, std::size_t opcodes) {
  Board board{cpu};
  std::map<unsigned long, std::string> first_fault_of;
  for_each_cpu_vector(path, [&](const CpuVector& vector) {
    std::string& fault = first_fault_of[std::stoul(vector.name, nullptr, 16)];
    const std::string found = differences(board, vector);
    if (fault.empty() && !found.empty()) fault = vector.name + ":" + found;
  });
  EXPECT_EQ(first_fault_of.size(), opcodes);
  for (const auto& [opcode, fault] : first_fault_of) EXPECT_EQ(fault, "");
}

TEST(Vectors6502, TheNmosCoreMatchesEveryCase) {
  const auto path = cpu_vector_path("6502");
  if (!path) GTEST_SKIP() << kNoCpuVectors;
  check_every_vector(Cpu::mos6502, *path, 256);
}

TEST(Vectors6502, TheWdcCoreMatchesEveryCase) {
  const auto path = cpu_vector_path("65c02");
  if (!path) GTEST_SKIP() << kNoCpuVectors;
  check_every_vector(Cpu::wdc65c02, *path, 254);
}

}  // namespace
}  // namespace listcheck::detail
