// Our Z80 beside libz80ex: the same programs on 64 KiB of plain RAM, in CPU time.
#include <fmt/core.h>
#include <z80ex/z80ex.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <memory>
#include <vector>

#include "machine/cpu/z80.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint64_t kTStates = 100'000'000;
constexpr unsigned kRounds = 5;
constexpr std::uint16_t kStack = 0xFF00;

struct Program {
  const char* name;
  std::vector<std::uint8_t> code;  // an endless loop at address 0
};

// clang-format off
const Program kPrograms[] = {
    {"build and walk a list through IX", {
        0x21, 0x00, 0x80,        // again:  ld hl,$8000
        0x11, 0x15, 0x00,        //         ld de,21
        0x06, 0x80,              //         ld b,128
        0xE5,                    // link:   push hl
        0xDD, 0xE1,              //         pop ix
        0x19,                    //         add hl,de
        0xDD, 0x75, 0x00,        //         ld (ix+0),l
        0xDD, 0x74, 0x01,        //         ld (ix+1),h
        0xDD, 0x77, 0x04,        //         ld (ix+4),a
        0x10, 0xF1,              //         djnz link
        0xDD, 0x70, 0x01,        //         ld (ix+1),b
        0xDD, 0x21, 0x00, 0x80,  //         ld ix,$8000
        0xDD, 0x8E, 0x04,        // walk:   adc a,(ix+4)
        0xDD, 0x5E, 0x00,        //         ld e,(ix+0)
        0xDD, 0x56, 0x01,        //         ld d,(ix+1)
        0xDD, 0x6B,              //         ld ixl,e
        0xDD, 0x62,              //         ld ixh,d
        0x14,                    //         inc d
        0x15,                    //         dec d
        0x20, 0xEF,              //         jr nz,walk
        0x3C,                    //         inc a
        0xC3, 0x00, 0x00}},      //         jp again
    {"CRC-16, a bit at a time", {
        0x21, 0x00, 0x00,        //         ld hl,0
        0x7E,                    // byte:   ld a,(hl)
        0xCD, 0x0B, 0x00,        //         call update
        0x2C,                    //         inc l
        0xC3, 0x03, 0x00,        //         jp byte
        0xAA,                    // update: xor d
        0x06, 0x08,              //         ld b,8
        0xCB, 0x23,              // bit:    sla e
        0x17,                    //         rla
        0x30, 0x08,              //         jr nc,next
        0x57,                    //         ld d,a
        0x7B,                    //         ld a,e
        0xEE, 0x21,              //         xor $21
        0x5F,                    //         ld e,a
        0x7A,                    //         ld a,d
        0xEE, 0x10,              //         xor $10
        0x10, 0xF1,              // next:   djnz bit
        0x57,                    //         ld d,a
        0xC9}},                  //         ret
    {"block copy and search", {
        0x21, 0x00, 0x00,        // again:  ld hl,0
        0x11, 0x00, 0x80,        //         ld de,$8000
        0x01, 0x00, 0x04,        //         ld bc,1024
        0xED, 0xB0,              //         ldir
        0x21, 0x00, 0x80,        //         ld hl,$8000
        0x06, 0x04,              //         ld b,4
        0x3C,                    //         inc a
        0xED, 0xB1,              //         cpir
        0x18, 0xEB}}};           //         jr again
// clang-format on

struct Ram {
  std::array<std::uint8_t, 0x10000> bytes{};

  std::uint8_t fetch(std::uint16_t address) const { return bytes[address]; }
  std::uint8_t read(std::uint16_t address) const { return bytes[address]; }
  std::uint8_t pull(std::uint16_t address) const { return bytes[address]; }
  void write(std::uint16_t address, std::uint8_t byte) { bytes[address] = byte; }
  void push(std::uint16_t address, std::uint8_t byte) { bytes[address] = byte; }
  std::uint8_t in(std::uint16_t) const { return 0xFF; }
  void out(std::uint16_t, std::uint8_t) const {}
  void compared(std::uint16_t, std::uint16_t) const {}
};

// Where a run ended: the T-states it took, and PC, A, BC, DE, HL and IX.
using Ending = std::array<std::uint64_t, 7>;

// The state comes from and goes back to the caller, so that the compiler can drop no part of it.
[[gnu::noinline]] std::uint64_t run(Z80State& state, Ram& ram) {
  Z80State s = state;
  std::uint64_t t_states = 0;
  while (t_states < kTStates && s.halt == Halt::running) t_states += Z80<Cpu::z80>::step(s, ram);
  state = s;
  return t_states;
}

Ending run_ours(Ram& ram) {
  Z80State s;
  s.sp = kStack;
  const std::uint64_t t_states = run(s, ram);
  return {t_states, s.pc, s.a, s.bc(), s.de(), s.hl(), s.ix};
}

Ending run_z80ex(Ram& ram) {
  const std::unique_ptr<Z80EX_CONTEXT, void (*)(Z80EX_CONTEXT*)> owner(
      z80ex_create(
          [](Z80EX_CONTEXT*, Z80EX_WORD at, int, void* user) { return static_cast<Ram*>(user)->read(at); },
          &ram,
          [](Z80EX_CONTEXT*, Z80EX_WORD at, Z80EX_BYTE byte, void* user) {
            static_cast<Ram*>(user)->write(at, byte);
          },
          &ram, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr),
      z80ex_destroy);
  Z80EX_CONTEXT* cpu = owner.get();
  for (const Z80_REG_T pair : {regAF, regBC, regDE, regHL, regIX}) z80ex_set_reg(cpu, pair, 0);
  z80ex_set_reg(cpu, regSP, kStack);
  std::uint64_t t_states = 0;
  while (t_states < kTStates) t_states += z80ex_step(cpu);
  if (z80ex_last_op_type(cpu) != 0) t_states += z80ex_step(cpu);  // it stopped after a prefix
  const auto get = [cpu](Z80_REG_T pair) { return std::uint64_t{z80ex_get_reg(cpu, pair)}; };
  return {t_states, get(regPC), get(regAF) >> 8, get(regBC), get(regDE), get(regHL), get(regIX)};
}

struct Contender {
  Ending (*run)(Ram&);
  Ram ram;
  Ending ending{};
  double best_megahertz = 0;

  void time(const Program& program) {
    ram = {};
    std::copy(program.code.begin(), program.code.end(), ram.bytes.begin());
    const std::clock_t start = std::clock();
    ending = run(ram);
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    best_megahertz = std::max(best_megahertz, static_cast<double>(ending[0]) / seconds / 1e6);
  }
};

bool compare_on_every_program() {
  fmt::print(
      "| Z80 program | listcheck, M T-states/s | libz80ex, M T-states/s | ratio |\n|---|---|---|---|\n");
  for (const Program& program : kPrograms) {
    Contender ours{run_ours}, theirs{run_z80ex};
    for (unsigned round = 0; round < kRounds; ++round) {
      ours.time(program);
      theirs.time(program);
    }
    if (ours.ending != theirs.ending || ours.ram.bytes != theirs.ram.bytes) {
      fmt::print(stderr, "the two cores end \"{}\" in different states\n", program.name);
      return false;
    }
    fmt::print("| {} | {:.0f} | {:.0f} | {:.1f} |\n", program.name, ours.best_megahertz,
               theirs.best_megahertz, ours.best_megahertz / theirs.best_megahertz);
  }
  return true;
}

}  // namespace
}  // namespace listcheck::detail

int main() { return listcheck::detail::compare_on_every_program() ? 0 : 1; }
