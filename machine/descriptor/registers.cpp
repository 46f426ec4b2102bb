#include "machine/descriptor/registers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "support/text.hpp"

namespace listcheck::detail {
namespace {

using namespace slot;

constexpr Register low(std::string_view name, std::uint8_t pair) { return {name, pair, 0, 0xFF}; }
constexpr Register high(std::string_view name, std::uint8_t pair) { return {name, pair, 8, 0xFF}; }
constexpr Register whole(std::string_view name, std::uint8_t pair) { return {name, pair, 0, 0xFFFF}; }
constexpr Register flag(std::string_view name, std::uint8_t bit) { return {name, kFirstRegister, bit, 1}; }

// For the names that programs also give to their own things, such as cc65's `sp`.
constexpr Register yielding(Register named) {
  named.yields = true;
  return named;
}

constexpr std::array k6502{
    low("a", kA),
    low("x", kX),
    low("y", kY),
    flag("carry", 0),
    flag("zero", 1),
    flag("negative", 7),
    yielding(flag("overflow", 6)),
    yielding(low("p", kP)),
    yielding(low("s", kSp)),
    yielding(low("sp", kSp)),
};

constexpr std::array k8080{
    high("a", kAf),
    high("b", kBc),
    low("c", kBc),
    high("d", kDe),
    low("e", kDe),
    high("h", kHl),
    low("l", kHl),
    whole("bc", kBc),
    whole("de", kDe),
    whole("hl", kHl),
    yielding(low("f", kAf)),
    yielding(whole("af", kAf)),
    yielding(whole("sp", kSp)),
};

template <std::size_t kOwn>
constexpr auto of_8080_and(const std::array<Register, kOwn>& own) {
  std::array<Register, k8080.size() + kOwn> all;
  std::copy(own.begin(), own.end(), std::copy(k8080.begin(), k8080.end(), all.begin()));
  return all;
}

constexpr auto kZ80 = of_8080_and(std::array{
    whole("ix", kIx),
    whole("iy", kIy),
    flag("carry", 0),
    flag("zero", 6),
    flag("negative", 7),
    yielding(flag("overflow", 2)),
    yielding(high("ixh", kIx)),
    yielding(low("ixl", kIx)),
    yielding(high("iyh", kIy)),
    yielding(low("iyl", kIy)),
    yielding(whole("af2", kAf2)),
    yielding(whole("bc2", kBc2)),
    yielding(whole("de2", kDe2)),
    yielding(whole("hl2", kHl2)),
    yielding(high("i", kIr)),
    yielding(low("r", kIr)),
});

// Bit 6 is called N, though it means that the last operation subtracted.
constexpr auto kSm83 = of_8080_and(std::array{flag("carry", 4), flag("zero", 7), flag("negative", 6)});

// As assemblers and data sheets write them.
constexpr std::pair<std::string_view, std::string_view> kConditions[] = {
    {"c", "carry"}, {"cy", "carry"}, {"cf", "carry"}, {"nc", "!carry"},
    {"z", "zero"},  {"zf", "zero"},  {"nz", "!zero"},
};

}  // namespace

std::span<const Register> registers_of(Cpu cpu) {
  if (is_6502(cpu)) return k6502;
  if (cpu == Cpu::sm83) return kSm83;
  return kZ80;
}

std::optional<Register> find_register(Cpu cpu, std::string_view name) {
  // An expression cannot spell hl', so the alternate set is hl2; `set` and `keeps` take both.
  const std::string wanted =
      name.ends_with('\'') ? std::string(name.substr(0, name.size() - 1)) + "2" : std::string(name);
  for (const Register& each : registers_of(cpu)) {
    if (same_ignoring_case(each.name, wanted)) return each;
  }
  return std::nullopt;
}

std::string main_registers(Cpu cpu) {
  std::vector<std::string> names;
  for (const Register& each : registers_of(cpu)) {
    if (!each.yields) names.emplace_back(each.name);
  }
  return join(names, ", ");
}

std::string mistaken_register(Cpu cpu, std::string_view name) {
  for (const auto& [letters, meaning] : kConditions) {
    if (!same_ignoring_case(letters, name) || find_register(cpu, name)) continue;
    return fmt::format("a flag is written in full: for {}, write '{}'", in_quotes(name), meaning);
  }
  for (const Cpu other : {Cpu::mos6502, Cpu::z80}) {
    if (find_register(cpu, name) || !find_register(other, name)) continue;
    return fmt::format("{} is a register of the {}; the {} has {}", in_quotes(name), name_of(other),
                       name_of(cpu), main_registers(cpu));
  }
  return "";
}

}  // namespace listcheck::detail
