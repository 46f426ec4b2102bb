// One instruction of the 6502 family, on its way through the core. See mos6502.hpp.
#pragma once

#include <cstdint>

#include "machine/cpu/mos6502_decimal.hpp"
#include "machine/cpu/mos6502_opcodes.hpp"
#include "machine/cpu/mos6502_state.hpp"

// A call would cost more than most opcodes do. An unoptimised build would only grow.
#ifdef __OPTIMIZE__
#define LISTCHECK_6502_INLINE [[gnu::always_inline]]
#else
#define LISTCHECK_6502_INLINE
#endif

namespace listcheck::detail::mos6502 {

inline constexpr std::uint16_t kStackPage = 0x0100, kIrqVector = 0xfffe;

// The bits of A that ane and lax #n take as set. It differs from chip to chip.
inline constexpr std::uint8_t kUnstableBits = 0xee;

// The cycles of a read in this mode, within a page.
constexpr unsigned read_cycles(Mode mode) {
  switch (mode) {
    case imp:
    case acc:
    case imm: return 2;
    case zpg: return 3;
    case izp:
    case izy: return 5;
    case izx: return 6;
    default: return 4;
  }
}

// A read in such a mode pays a cycle when the index carries into the next page. A write always pays it.
constexpr bool may_cross_page(Mode mode) { return mode == abx || mode == aby || mode == izy; }

template <Cpu V, Bus B>
class Execution {
 public:
  LISTCHECK_6502_INLINE Execution(Mos6502State& state, B& bus) : r_(state), bus_(bus) {}

  LISTCHECK_6502_INLINE std::uint8_t fetch() { return bus_.fetch(r_.pc++); }

  // The opcode has been fetched. Gives the cycles.
  template <std::uint8_t kOpcode>
  LISTCHECK_6502_INLINE unsigned run() {
    constexpr Mnemonic kOp = decode(V, kOpcode).mnemonic;
    constexpr Mode kMode = decode(V, kOpcode).mode;
    constexpr Group kGroup = group_of(kOp);
    constexpr std::uint8_t kBit = 1 << bit_number(kOpcode);
    constexpr unsigned kReadCycles = read_cycles(kMode);
    constexpr unsigned kWriteCycles = kReadCycles + may_cross_page(kMode);

    if constexpr (kGroup == Group::read) {
      if constexpr (kMode == imm) {
        use_immediate<kOp>(fetch());
      } else {
        use<kOp>(bus_.read(address<kMode>()));
      }
      return kReadCycles + crossed_page_ + (kWdc && (kOp == adc || kOp == sbc) && r_.decimal);
    } else if constexpr (kGroup == Group::modify && kMode == acc) {
      r_.a = modified<kOp>(r_.a, kBit);
      return 2;
    } else if constexpr (kGroup == Group::modify) {
      const std::uint16_t at = address<kMode>();
      bus_.write(at, modified<kOp>(bus_.read(at), kBit));
      // The 65C02's shifts pay for a page only when they cross one.
      return 2 + (kWdc && kOp != inc && kOp != dec ? kReadCycles + crossed_page_ : kWriteCycles);
    } else if constexpr (kGroup == Group::store) {
      bus_.write(address<kMode>(), stored<kOp>());
      return kWriteCycles;
    } else if constexpr (kGroup == Group::masked_store) {
      if (kOp == tas) r_.s = r_.a & r_.x;
      store_masked(address<kMode>(), stored<kOp>());
      return kWriteCycles;
    } else if constexpr (kMode == zpr) {
      const bool set = (bus_.read(fetch()) & kBit) != 0;
      return 3 + branch(set == (kOp == bbs));
    } else if constexpr (kGroup == Group::branch) {
      return branch(holds<kOp>());
    } else if constexpr (kGroup == Group::registers) {
      work_on_registers<kOp>();
      return 2;
    } else if constexpr (kOp == jmp) {
      r_.pc = address<kMode>();
      return kMode == abs ? 3 : kWdc ? 6 : 5;
    } else if constexpr (kOp == nop) {
      if constexpr (kMode != imp) address<kMode>();
      if (kWdc && (kOpcode & 3) == 3) return 1;
      return kWdc && kOpcode == 0x5c ? 8 : kReadCycles + crossed_page_;
    } else {
      return other<kOp>();
    }
  }

 private:
  static constexpr bool kWdc = V == Cpu::wdc65c02;

  LISTCHECK_6502_INLINE std::uint16_t fetch_word() {
    const std::uint8_t low = fetch();
    return low | fetch() << 8;
  }

  LISTCHECK_6502_INLINE std::uint16_t read_word(std::uint16_t low_at, std::uint16_t high_at) {
    const std::uint8_t low = bus_.read(low_at);
    return low | bus_.read(high_at) << 8;
  }

  LISTCHECK_6502_INLINE std::uint16_t pointer_at(std::uint8_t at) { return read_word(at, (at + 1) & 0xff); }

  LISTCHECK_6502_INLINE void push(std::uint8_t byte) { bus_.push(kStackPage | r_.s--, byte); }
  LISTCHECK_6502_INLINE std::uint8_t pull() { return bus_.pull(kStackPage | ++r_.s); }

  LISTCHECK_6502_INLINE void push_pc() {
    push(r_.pc >> 8);
    push(r_.pc & 0xff);
  }

  LISTCHECK_6502_INLINE std::uint16_t pull_word() {
    const std::uint8_t low = pull();
    return low | pull() << 8;
  }

  LISTCHECK_6502_INLINE std::uint16_t indexed(std::uint16_t base, std::uint8_t index) {
    crossed_page_ = ((base & 0xff) + index) >> 8;
    return base + index;
  }

  template <Mode kMode>
  LISTCHECK_6502_INLINE std::uint16_t address() {
    if constexpr (kMode == zpg || kMode == imm) return fetch();
    if constexpr (kMode == zpx) return (fetch() + r_.x) & 0xff;
    if constexpr (kMode == zpy) return (fetch() + r_.y) & 0xff;
    if constexpr (kMode == izp) return pointer_at(fetch());
    if constexpr (kMode == izx) return pointer_at(fetch() + r_.x);
    if constexpr (kMode == izy) return indexed(pointer_at(fetch()), r_.y);
    if constexpr (kMode == abs) return fetch_word();
    if constexpr (kMode == abx) return indexed(fetch_word(), r_.x);
    if constexpr (kMode == aby) return indexed(fetch_word(), r_.y);
    if constexpr (kMode == ind || kMode == iax) {
      const std::uint16_t at = fetch_word() + (kMode == iax ? r_.x : 0);
      // The NMOS chip does not carry into the pointer's high byte.
      return read_word(at, kWdc ? at + 1 : (at & 0xff00) | ((at + 1) & 0xff));
    }
  }

  // Sets N and Z.
  LISTCHECK_6502_INLINE std::uint8_t tested(std::uint8_t value) { return r_.n_source = r_.z_source = value; }

  // The NES's 2A03 has the flag, but no adder for it.
  LISTCHECK_6502_INLINE bool adds_in_decimal() const {
    if constexpr (requires { bus_.has_decimal(); }) return r_.decimal && bus_.has_decimal();
    return r_.decimal;
  }

  LISTCHECK_6502_INLINE void take(DecimalResult result) {
    r_.a = result.a;
    r_.n_source = result.n_source;
    r_.z_source = result.z_source;
    r_.carry = result.carry;
    r_.overflow = result.overflow;
  }

  LISTCHECK_6502_INLINE void add_binary(std::uint8_t value) {
    const unsigned sum = r_.a + value + r_.carry;
    r_.overflow = ((r_.a ^ sum) & (value ^ sum) & 0x80) != 0;
    r_.carry = sum > 0xff;
    r_.a = tested(sum);
  }

  LISTCHECK_6502_INLINE void add(std::uint8_t value) {
    if (adds_in_decimal()) [[unlikely]] {
      take(decimal_adc(V, r_.a, value, r_.carry));
    } else {
      add_binary(value);
    }
  }

  LISTCHECK_6502_INLINE void subtract(std::uint8_t value) {
    bus_.compared(r_.a, value);
    if (adds_in_decimal()) [[unlikely]] {
      take(decimal_sbc(V, r_.a, value, r_.carry));
    } else {
      add_binary(~value);
    }
  }

  // Gives the difference.
  LISTCHECK_6502_INLINE std::uint8_t compare(std::uint8_t left, std::uint8_t right) {
    bus_.compared(left, right);
    r_.carry = left >= right;
    return tested(left - right);
  }

  LISTCHECK_6502_INLINE std::uint8_t shifted_left(std::uint8_t value, bool incoming) {
    r_.carry = (value & 0x80) != 0;
    return tested(value << 1 | (incoming ? 1 : 0));
  }

  LISTCHECK_6502_INLINE std::uint8_t shifted_right(std::uint8_t value, bool incoming) {
    r_.carry = (value & 1) != 0;
    return tested(value >> 1 | (incoming ? 0x80 : 0));
  }

  template <Mnemonic kOp>
  LISTCHECK_6502_INLINE void use(std::uint8_t value) {
    if constexpr (kOp == lda) r_.a = tested(value);
    if constexpr (kOp == ldx) r_.x = tested(value);
    if constexpr (kOp == ldy) r_.y = tested(value);
    if constexpr (kOp == lax) r_.a = r_.x = tested(value);
    if constexpr (kOp == las) r_.a = r_.x = r_.s = tested(value & r_.s);
    if constexpr (kOp == ora) r_.a = tested(r_.a | value);
    if constexpr (kOp == ana) r_.a = tested(r_.a & value);
    if constexpr (kOp == eor) r_.a = tested(r_.a ^ value);
    if constexpr (kOp == adc) add(value);
    if constexpr (kOp == sbc) subtract(value);
    if constexpr (kOp == cmp) compare(r_.a, value);
    if constexpr (kOp == cpx) compare(r_.x, value);
    if constexpr (kOp == cpy) compare(r_.y, value);
    if constexpr (kOp == bit) {
      r_.z_source = r_.a & value;
      r_.n_source = value;
      r_.overflow = (value & 0x40) != 0;
    }
  }

  template <Mnemonic kOp>
  LISTCHECK_6502_INLINE void use_immediate(std::uint8_t value) {
    if constexpr (kOp == bit) {
      r_.z_source = r_.a & value;
    } else if constexpr (kOp == lax) {
      use<lax>((r_.a | kUnstableBits) & value);
    } else if constexpr (kOp == ane) {
      r_.a = tested((r_.a | kUnstableBits) & r_.x & value);
    } else if constexpr (kOp == anc) {
      use<ana>(value);
      r_.carry = r_.negative();
    } else if constexpr (kOp == alr) {
      r_.a = shifted_right(r_.a & value, false);
    } else if constexpr (kOp == axs) {
      r_.x = compare(r_.a & r_.x, value);
    } else if constexpr (kOp == arr) {
      if (adds_in_decimal()) return take(decimal_arr(r_.a & value, r_.carry));
      r_.a = shifted_right(r_.a & value, r_.carry);
      r_.carry = (r_.a & 0x40) != 0;
      r_.overflow = ((r_.a ^ r_.a << 1) & 0x40) != 0;
    } else {
      use<kOp>(value);
    }
  }

  // The undocumented instructions that change memory, then work on A with the new byte.
  template <Mnemonic kOp>
  LISTCHECK_6502_INLINE std::uint8_t then(std::uint8_t value) {
    use<kOp>(value);
    return value;
  }

  template <Mnemonic kOp>
  LISTCHECK_6502_INLINE std::uint8_t modified(std::uint8_t value, [[maybe_unused]] std::uint8_t mask) {
    if constexpr (kOp == asl) return shifted_left(value, false);
    if constexpr (kOp == rol) return shifted_left(value, r_.carry);
    if constexpr (kOp == lsr) return shifted_right(value, false);
    if constexpr (kOp == ror) return shifted_right(value, r_.carry);
    if constexpr (kOp == inc) return tested(value + 1);
    if constexpr (kOp == dec) return tested(value - 1);
    if constexpr (kOp == slo) return then<ora>(shifted_left(value, false));
    if constexpr (kOp == rla) return then<ana>(shifted_left(value, r_.carry));
    if constexpr (kOp == sre) return then<eor>(shifted_right(value, false));
    if constexpr (kOp == rra) return then<adc>(shifted_right(value, r_.carry));
    if constexpr (kOp == isc) return then<sbc>(value + 1);
    if constexpr (kOp == dcp) return then<cmp>(value - 1);
    if constexpr (kOp == smb) return value | mask;
    if constexpr (kOp == rmb) return value & ~mask;
    if constexpr (kOp == tsb || kOp == trb) {
      r_.z_source = r_.a & value;
      return kOp == tsb ? value | r_.a : value & ~r_.a;
    }
  }

  template <Mnemonic kOp>
  LISTCHECK_6502_INLINE std::uint8_t stored() const {
    if constexpr (kOp == sta) return r_.a;
    if constexpr (kOp == stx || kOp == shx) return r_.x;
    if constexpr (kOp == sty || kOp == shy) return r_.y;
    if constexpr (kOp == sax || kOp == sha || kOp == tas) return r_.a & r_.x;
    if constexpr (kOp == stz) return 0;
  }

  // Across a page, accounts of the byte and even of its address differ, so no program can count on either.
  LISTCHECK_6502_INLINE void store_masked(std::uint16_t at, std::uint8_t value) {
    bus_.write(at, value & ((at >> 8) + 1));
    if (crossed_page_ != 0) r_.halt = Halt::illegal;
  }

  template <Mnemonic kOp>
  LISTCHECK_6502_INLINE bool holds() const {
    if constexpr (kOp == bcc || kOp == bcs) return r_.carry == (kOp == bcs);
    if constexpr (kOp == bne || kOp == beq) return r_.zero() == (kOp == beq);
    if constexpr (kOp == bpl || kOp == bmi) return r_.negative() == (kOp == bmi);
    if constexpr (kOp == bvc || kOp == bvs) return r_.overflow == (kOp == bvs);
    if constexpr (kOp == bra) return true;
  }

  LISTCHECK_6502_INLINE unsigned branch(bool taken) {
    const auto offset = static_cast<std::int8_t>(fetch());
    if (!taken) return 2;
    const std::uint16_t from = r_.pc;
    r_.pc = from + offset;
    return 3 + ((from ^ r_.pc) >> 8 & 1);
  }

  LISTCHECK_6502_INLINE void set_mask_late(bool before, bool after) {
    r_.masked = after;
    r_.mask_just_flipped = before != after;
  }

  template <Mnemonic kOp>
  LISTCHECK_6502_INLINE void work_on_registers() {
    if constexpr (kOp == clc || kOp == sec) r_.carry = kOp == sec;
    if constexpr (kOp == cld || kOp == sed) r_.decimal = kOp == sed;
    if constexpr (kOp == cli || kOp == sei) set_mask_late(r_.masked, kOp == sei);
    if constexpr (kOp == clv) r_.overflow = false;
    if constexpr (kOp == dex) r_.x = tested(r_.x - 1);
    if constexpr (kOp == dey) r_.y = tested(r_.y - 1);
    if constexpr (kOp == inx) r_.x = tested(r_.x + 1);
    if constexpr (kOp == iny) r_.y = tested(r_.y + 1);
    if constexpr (kOp == tax) r_.x = tested(r_.a);
    if constexpr (kOp == tay) r_.y = tested(r_.a);
    if constexpr (kOp == txa) r_.a = tested(r_.x);
    if constexpr (kOp == tya) r_.a = tested(r_.y);
    if constexpr (kOp == tsx) r_.x = tested(r_.s);
    if constexpr (kOp == txs) r_.s = r_.x;
  }

  template <Mnemonic kOp>
  LISTCHECK_6502_INLINE unsigned other() {
    if constexpr (kOp == pha || kOp == phx || kOp == phy || kOp == php) {
      push(kOp == pha ? r_.a : kOp == phx ? r_.x : kOp == phy ? r_.y : r_.p() | Mos6502State::kBreak);
      return 3;
    } else if constexpr (kOp == pla || kOp == plx || kOp == ply) {
      use<(kOp == pla ? lda : kOp == plx ? ldx : ldy)>(pull());
      return 4;
    } else if constexpr (kOp == plp) {
      const bool before = r_.masked;
      r_.set_p(pull());
      set_mask_late(before, r_.masked);
      return 4;
    } else if constexpr (kOp == jsr) {
      // The target's high byte is fetched last, so the pushes can overwrite it.
      const std::uint8_t low = fetch();
      push_pc();
      r_.pc = low | fetch() << 8;
      return 6;
    } else if constexpr (kOp == rts) {
      r_.pc = pull_word() + 1;
      return 6;
    } else if constexpr (kOp == rti) {
      r_.set_p(pull());
      r_.pc = pull_word();
      return 6;
    } else if constexpr (kOp == brk) {
      ++r_.pc;
      push_pc();
      push(r_.p() | Mos6502State::kBreak);
      r_.masked = true;
      if (kWdc) r_.decimal = false;
      r_.pc = read_word(kIrqVector, kIrqVector + 1);
      return 7;
    } else {
      static_assert(kOp == jam || kOp == stp || kOp == wai);
      if (kOp != wai) --r_.pc;
      r_.halt = kOp == jam ? Halt::illegal : Halt::waiting;
      return kOp == jam ? 2 : 3;
    }
  }

  Mos6502State& r_;
  B& bus_;
  unsigned crossed_page_ = 0;  // 0 or 1
};

}  // namespace listcheck::detail::mos6502
