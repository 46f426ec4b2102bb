// A 6502 pool of four slots on a stack, small enough that its cycles, mutants and races can be worked out by
// hand. It needs no assembler.
#pragma once

#include <memory>
#include <string>

#include "machine/load.hpp"

namespace listcheck::detail {

// clang-format off
inline constexpr unsigned char kTinyPool[] = {
    0xA2, 0x04, 0x86, 0x10,  // $8000 init:  ldx #4 : stx count
    0x8A, 0x95, 0x10,        // $8004 push:  txa : sta count,x
    0xCA, 0xD0, 0xFA, 0x60,  // $8007        dex : bne push : rts
    0xA6, 0x10, 0xF0, 0x06,  // $800B take:  ldx count : beq full
    0xC6, 0x10, 0xB5, 0x10,  // $800F        dec count : lda count,x
    0x18, 0x60,              // $8013        clc : rts
    0x38, 0x60,              // $8015 full:  sec : rts
    0xE6, 0x10, 0xA6, 0x10,  // $8017 give:  inc count : ldx count
    0x95, 0x10, 0x60,        // $801B        sta count,x : rts
    0x78, 0x20, 0x0B, 0x80, 0x58, 0x60,  // $801E masked_take: sei : jsr take : cli : rts
    0x78, 0x20, 0x17, 0x80, 0x58, 0x60,  // $8024 masked_give: sei : jsr give : cli : rts
    0x78, 0x4C, 0x17, 0x80,              // $802A give_and_stay_masked: sei : jmp give
    0xA6, 0x10, 0xD0, 0xE5, 0x60,        // $802E give_unless_full: ldx count : bne give : rts
};
// clang-format on

struct TinyPool {
  std::string alloc = "take", free = "give";
  std::string more_of_alloc;  // keys
  std::string tables;

  std::unique_ptr<Subject> load() const {
    const std::string text = R"(
      cpu = "6502"
      model = "pool"
      image = { file = "pool.bin", at = 0x8000 }
      nodes = { first = 1, count = 4 }
      free = { kind = "stack", size = "byte[$10]", entry = "byte[$11 + index]" }
      [constants]
      take = 0x800B
      give = 0x8017
      masked_take = 0x801E
      masked_give = 0x8024
      give_and_stay_masked = 0x802A
      give_unless_full = 0x802E
      [ops.init]
      call = 0x8000
      [ops.alloc]
      result = "a"
      failed = "carry"
      call = ")" + alloc + "\"\n" +
                             more_of_alloc + R"(
      [ops.free]
      set = { a = "node" }
      call = ")" + free + "\"\n" +
                             tables;
    return load_descriptor("pool.toml", "pool", [&](const std::string& path, std::size_t) {
      return path == "pool.toml" ? text : std::string(std::begin(kTinyPool), std::end(kTinyPool));
    });
  }
};

}  // namespace listcheck::detail
