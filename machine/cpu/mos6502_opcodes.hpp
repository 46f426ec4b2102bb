// What each opcode of the 6502 family is. The core and the disassembler both work from these tables.
#pragma once

#include <cstdint>
#include <string_view>

#include "machine/cpu/cpu.hpp"

namespace listcheck::detail::mos6502 {

// clang-format off

// As ca65 spells them, but `ana` for `and`, which C++ has taken.
enum Mnemonic : std::uint8_t {
  // Read their operand.
  adc, alr, ana, anc, ane, arr, axs, bit, cmp, cpx, cpy, eor, las, lax, lda, ldx, ldy, ora, sbc,
  // Read it, and write it back changed.
  asl, dcp, dec, inc, isc, lsr, rla, rmb, rol, ror, rra, slo, smb, sre, trb, tsb,
  // Write it.
  sax, sta, stx, sty, stz,
  // Write it, masked by the high byte of its address.
  sha, shx, shy, tas,
  // Branch.
  bbr, bbs, bcc, bcs, beq, bmi, bne, bpl, bra, bvc, bvs,
  // Work on registers alone, in two cycles.
  clc, cld, cli, clv, dex, dey, inx, iny, sec, sed, sei, tax, tay, tsx, txa, txs, tya,
  // The rest.
  brk, jam, jmp, jsr, nop, pha, php, phx, phy, pla, plp, plx, ply, rti, rts, stp, wai,
};

inline constexpr std::string_view kSpellings =
    "adc alr and anc ane arr axs bit cmp cpx cpy eor las lax lda ldx ldy ora sbc "
    "asl dcp dec inc isc lsr rla rmb rol ror rra slo smb sre trb tsb "
    "sax sta stx sty stz "
    "sha shx shy tas "
    "bbr bbs bcc bcs beq bmi bne bpl bra bvc bvs "
    "clc cld cli clv dex dey inx iny sec sed sei tax tay tsx txa txs tya "
    "brk jam jmp jsr nop pha php phx phy pla plp plx ply rti rts stp wai ";

// clang-format on

constexpr std::string_view spelling(Mnemonic mnemonic) {
  return kSpellings.substr(std::size_t{4} * mnemonic, 3);
}
static_assert(spelling(wai) == "wai");

enum class Group : std::uint8_t { read, modify, store, masked_store, branch, registers, other };

constexpr Group group_of(Mnemonic mnemonic) {
  if (mnemonic <= sbc) return Group::read;
  if (mnemonic <= tsb) return Group::modify;
  if (mnemonic <= stz) return Group::store;
  if (mnemonic <= tas) return Group::masked_store;
  if (mnemonic <= bvs) return Group::branch;
  return mnemonic <= tya ? Group::registers : Group::other;
}

enum Mode : std::uint8_t {
  imp,  // no operand
  acc,  // a
  imm,  // #$12
  zpg,  // $12
  zpx,  // $12,x
  zpy,  // $12,y
  izp,  // ($12)
  izx,  // ($12,x)
  izy,  // ($12),y
  rel,  // a branch's offset
  abs,  // $1234
  abx,  // $1234,x
  aby,  // $1234,y
  ind,  // ($1234)
  iax,  // ($1234,x)
  zpr,  // $12, then a branch's offset
};

constexpr std::uint8_t length_of(Mode mode) { return mode <= acc ? 1 : mode <= rel ? 2 : 3; }

struct Opcode {
  Mnemonic mnemonic;
  Mode mode;
};

// clang-format off

inline constexpr Opcode kNmosOpcodes[256] = {
  {brk,imp}, {ora,izx}, {jam,imp}, {slo,izx}, {nop,zpg}, {ora,zpg}, {asl,zpg}, {slo,zpg},  // 00
  {php,imp}, {ora,imm}, {asl,acc}, {anc,imm}, {nop,abs}, {ora,abs}, {asl,abs}, {slo,abs},  // 08
  {bpl,rel}, {ora,izy}, {jam,imp}, {slo,izy}, {nop,zpx}, {ora,zpx}, {asl,zpx}, {slo,zpx},  // 10
  {clc,imp}, {ora,aby}, {nop,imp}, {slo,aby}, {nop,abx}, {ora,abx}, {asl,abx}, {slo,abx},  // 18
  {jsr,abs}, {ana,izx}, {jam,imp}, {rla,izx}, {bit,zpg}, {ana,zpg}, {rol,zpg}, {rla,zpg},  // 20
  {plp,imp}, {ana,imm}, {rol,acc}, {anc,imm}, {bit,abs}, {ana,abs}, {rol,abs}, {rla,abs},  // 28
  {bmi,rel}, {ana,izy}, {jam,imp}, {rla,izy}, {nop,zpx}, {ana,zpx}, {rol,zpx}, {rla,zpx},  // 30
  {sec,imp}, {ana,aby}, {nop,imp}, {rla,aby}, {nop,abx}, {ana,abx}, {rol,abx}, {rla,abx},  // 38
  {rti,imp}, {eor,izx}, {jam,imp}, {sre,izx}, {nop,zpg}, {eor,zpg}, {lsr,zpg}, {sre,zpg},  // 40
  {pha,imp}, {eor,imm}, {lsr,acc}, {alr,imm}, {jmp,abs}, {eor,abs}, {lsr,abs}, {sre,abs},  // 48
  {bvc,rel}, {eor,izy}, {jam,imp}, {sre,izy}, {nop,zpx}, {eor,zpx}, {lsr,zpx}, {sre,zpx},  // 50
  {cli,imp}, {eor,aby}, {nop,imp}, {sre,aby}, {nop,abx}, {eor,abx}, {lsr,abx}, {sre,abx},  // 58
  {rts,imp}, {adc,izx}, {jam,imp}, {rra,izx}, {nop,zpg}, {adc,zpg}, {ror,zpg}, {rra,zpg},  // 60
  {pla,imp}, {adc,imm}, {ror,acc}, {arr,imm}, {jmp,ind}, {adc,abs}, {ror,abs}, {rra,abs},  // 68
  {bvs,rel}, {adc,izy}, {jam,imp}, {rra,izy}, {nop,zpx}, {adc,zpx}, {ror,zpx}, {rra,zpx},  // 70
  {sei,imp}, {adc,aby}, {nop,imp}, {rra,aby}, {nop,abx}, {adc,abx}, {ror,abx}, {rra,abx},  // 78
  {nop,imm}, {sta,izx}, {nop,imm}, {sax,izx}, {sty,zpg}, {sta,zpg}, {stx,zpg}, {sax,zpg},  // 80
  {dey,imp}, {nop,imm}, {txa,imp}, {ane,imm}, {sty,abs}, {sta,abs}, {stx,abs}, {sax,abs},  // 88
  {bcc,rel}, {sta,izy}, {jam,imp}, {sha,izy}, {sty,zpx}, {sta,zpx}, {stx,zpy}, {sax,zpy},  // 90
  {tya,imp}, {sta,aby}, {txs,imp}, {tas,aby}, {shy,abx}, {sta,abx}, {shx,aby}, {sha,aby},  // 98
  {ldy,imm}, {lda,izx}, {ldx,imm}, {lax,izx}, {ldy,zpg}, {lda,zpg}, {ldx,zpg}, {lax,zpg},  // a0
  {tay,imp}, {lda,imm}, {tax,imp}, {lax,imm}, {ldy,abs}, {lda,abs}, {ldx,abs}, {lax,abs},  // a8
  {bcs,rel}, {lda,izy}, {jam,imp}, {lax,izy}, {ldy,zpx}, {lda,zpx}, {ldx,zpy}, {lax,zpy},  // b0
  {clv,imp}, {lda,aby}, {tsx,imp}, {las,aby}, {ldy,abx}, {lda,abx}, {ldx,aby}, {lax,aby},  // b8
  {cpy,imm}, {cmp,izx}, {nop,imm}, {dcp,izx}, {cpy,zpg}, {cmp,zpg}, {dec,zpg}, {dcp,zpg},  // c0
  {iny,imp}, {cmp,imm}, {dex,imp}, {axs,imm}, {cpy,abs}, {cmp,abs}, {dec,abs}, {dcp,abs},  // c8
  {bne,rel}, {cmp,izy}, {jam,imp}, {dcp,izy}, {nop,zpx}, {cmp,zpx}, {dec,zpx}, {dcp,zpx},  // d0
  {cld,imp}, {cmp,aby}, {nop,imp}, {dcp,aby}, {nop,abx}, {cmp,abx}, {dec,abx}, {dcp,abx},  // d8
  {cpx,imm}, {sbc,izx}, {nop,imm}, {isc,izx}, {cpx,zpg}, {sbc,zpg}, {inc,zpg}, {isc,zpg},  // e0
  {inx,imp}, {sbc,imm}, {nop,imp}, {sbc,imm}, {cpx,abs}, {sbc,abs}, {inc,abs}, {isc,abs},  // e8
  {beq,rel}, {sbc,izy}, {jam,imp}, {isc,izy}, {nop,zpx}, {sbc,zpx}, {inc,zpx}, {isc,zpx},  // f0
  {sed,imp}, {sbc,aby}, {nop,imp}, {isc,aby}, {nop,abx}, {sbc,abx}, {inc,abx}, {isc,abx},  // f8
};

inline constexpr Opcode kWdcOpcodes[256] = {
  {brk,imp}, {ora,izx}, {nop,imm}, {nop,imp}, {tsb,zpg}, {ora,zpg}, {asl,zpg}, {rmb,zpg},  // 00
  {php,imp}, {ora,imm}, {asl,acc}, {nop,imp}, {tsb,abs}, {ora,abs}, {asl,abs}, {bbr,zpr},  // 08
  {bpl,rel}, {ora,izy}, {ora,izp}, {nop,imp}, {trb,zpg}, {ora,zpx}, {asl,zpx}, {rmb,zpg},  // 10
  {clc,imp}, {ora,aby}, {inc,acc}, {nop,imp}, {trb,abs}, {ora,abx}, {asl,abx}, {bbr,zpr},  // 18
  {jsr,abs}, {ana,izx}, {nop,imm}, {nop,imp}, {bit,zpg}, {ana,zpg}, {rol,zpg}, {rmb,zpg},  // 20
  {plp,imp}, {ana,imm}, {rol,acc}, {nop,imp}, {bit,abs}, {ana,abs}, {rol,abs}, {bbr,zpr},  // 28
  {bmi,rel}, {ana,izy}, {ana,izp}, {nop,imp}, {bit,zpx}, {ana,zpx}, {rol,zpx}, {rmb,zpg},  // 30
  {sec,imp}, {ana,aby}, {dec,acc}, {nop,imp}, {bit,abx}, {ana,abx}, {rol,abx}, {bbr,zpr},  // 38
  {rti,imp}, {eor,izx}, {nop,imm}, {nop,imp}, {nop,zpg}, {eor,zpg}, {lsr,zpg}, {rmb,zpg},  // 40
  {pha,imp}, {eor,imm}, {lsr,acc}, {nop,imp}, {jmp,abs}, {eor,abs}, {lsr,abs}, {bbr,zpr},  // 48
  {bvc,rel}, {eor,izy}, {eor,izp}, {nop,imp}, {nop,zpx}, {eor,zpx}, {lsr,zpx}, {rmb,zpg},  // 50
  {cli,imp}, {eor,aby}, {phy,imp}, {nop,imp}, {nop,abs}, {eor,abx}, {lsr,abx}, {bbr,zpr},  // 58
  {rts,imp}, {adc,izx}, {nop,imm}, {nop,imp}, {stz,zpg}, {adc,zpg}, {ror,zpg}, {rmb,zpg},  // 60
  {pla,imp}, {adc,imm}, {ror,acc}, {nop,imp}, {jmp,ind}, {adc,abs}, {ror,abs}, {bbr,zpr},  // 68
  {bvs,rel}, {adc,izy}, {adc,izp}, {nop,imp}, {stz,zpx}, {adc,zpx}, {ror,zpx}, {rmb,zpg},  // 70
  {sei,imp}, {adc,aby}, {ply,imp}, {nop,imp}, {jmp,iax}, {adc,abx}, {ror,abx}, {bbr,zpr},  // 78
  {bra,rel}, {sta,izx}, {nop,imm}, {nop,imp}, {sty,zpg}, {sta,zpg}, {stx,zpg}, {smb,zpg},  // 80
  {dey,imp}, {bit,imm}, {txa,imp}, {nop,imp}, {sty,abs}, {sta,abs}, {stx,abs}, {bbs,zpr},  // 88
  {bcc,rel}, {sta,izy}, {sta,izp}, {nop,imp}, {sty,zpx}, {sta,zpx}, {stx,zpy}, {smb,zpg},  // 90
  {tya,imp}, {sta,aby}, {txs,imp}, {nop,imp}, {stz,abs}, {sta,abx}, {stz,abx}, {bbs,zpr},  // 98
  {ldy,imm}, {lda,izx}, {ldx,imm}, {nop,imp}, {ldy,zpg}, {lda,zpg}, {ldx,zpg}, {smb,zpg},  // a0
  {tay,imp}, {lda,imm}, {tax,imp}, {nop,imp}, {ldy,abs}, {lda,abs}, {ldx,abs}, {bbs,zpr},  // a8
  {bcs,rel}, {lda,izy}, {lda,izp}, {nop,imp}, {ldy,zpx}, {lda,zpx}, {ldx,zpy}, {smb,zpg},  // b0
  {clv,imp}, {lda,aby}, {tsx,imp}, {nop,imp}, {ldy,abx}, {lda,abx}, {ldx,aby}, {bbs,zpr},  // b8
  {cpy,imm}, {cmp,izx}, {nop,imm}, {nop,imp}, {cpy,zpg}, {cmp,zpg}, {dec,zpg}, {smb,zpg},  // c0
  {iny,imp}, {cmp,imm}, {dex,imp}, {wai,imp}, {cpy,abs}, {cmp,abs}, {dec,abs}, {bbs,zpr},  // c8
  {bne,rel}, {cmp,izy}, {cmp,izp}, {nop,imp}, {nop,zpx}, {cmp,zpx}, {dec,zpx}, {smb,zpg},  // d0
  {cld,imp}, {cmp,aby}, {phx,imp}, {stp,imp}, {nop,abs}, {cmp,abx}, {dec,abx}, {bbs,zpr},  // d8
  {cpx,imm}, {sbc,izx}, {nop,imm}, {nop,imp}, {cpx,zpg}, {sbc,zpg}, {inc,zpg}, {smb,zpg},  // e0
  {inx,imp}, {sbc,imm}, {nop,imp}, {nop,imp}, {cpx,abs}, {sbc,abs}, {inc,abs}, {bbs,zpr},  // e8
  {beq,rel}, {sbc,izy}, {sbc,izp}, {nop,imp}, {nop,zpx}, {sbc,zpx}, {inc,zpx}, {smb,zpg},  // f0
  {sed,imp}, {sbc,aby}, {plx,imp}, {nop,imp}, {nop,abs}, {sbc,abx}, {inc,abx}, {bbs,zpr},  // f8
};

// clang-format on

constexpr Opcode decode(Cpu cpu, std::uint8_t opcode) {
  return cpu == Cpu::wdc65c02 ? kWdcOpcodes[opcode] : kNmosOpcodes[opcode];
}

// The bit that rmb, smb, bbr or bbs works on.
constexpr unsigned bit_number(std::uint8_t opcode) { return opcode >> 4 & 7; }

}  // namespace listcheck::detail::mos6502
