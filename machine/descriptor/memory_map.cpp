#include <fmt/core.h>

#include <algorithm>

#include "machine/descriptor/reading.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostRanges = 1024;  // under one key

struct RuntimeVariable {
  const char* name;
  std::uint16_t bytes;
};

constexpr RuntimeVariable kRegisterBank{"regbank", 6};
constexpr RuntimeVariable kCc65Variables[] = {{"sreg", 2}, {"regsave", 4}, {"ptr1", 2},  {"ptr2", 2},
                                              {"ptr3", 2}, {"ptr4", 2},    {"tmp1", 1},  {"tmp2", 1},
                                              {"tmp3", 1}, {"tmp4", 1},    kRegisterBank};

std::optional<Range> in_zero_page(Names& names, RuntimeVariable variable) {
  const auto address = names.find(variable.name);
  if (!address || *address < 0 || *address > 0xFF) return std::nullopt;
  return Range{static_cast<std::uint16_t>(*address),
               static_cast<std::uint16_t>(*address + variable.bytes - 1)};
}

[[noreturn]] void refuse_as_range(const TomlEntry& entry) {
  fail(entry, in_quotes(entry.key) + " takes ranges written \"from..to\"");
}

// [0, 0x3FFF] looks like one range, and would quietly be two bytes. Lone registers and temporaries are
// common, so their keys may be written so.
bool is_pair_of_ends(const TomlEntry& entry) {
  const auto is_integer = [](const TomlEntry& item) { return item.kind == TomlEntry::Kind::integer; };
  const std::string key = lower_case(entry.key);
  return (key == "rom" || key == "zeroed" || key == "writable") && entry.children.size() == 2 &&
         std::all_of(entry.children.begin(), entry.children.end(), is_integer);
}

Range read_range(Names& names, const TomlEntry& entry) {
  if (!entry.is_scalar()) refuse_as_range(entry);
  const std::string_view text = entry.text;
  const RangeText ends = split_range(text);
  // "$C000-$DFFF" is a subtraction.
  if (!ends.last && names.number(entry, text) < 0) refuse_as_range(entry);
  const std::uint16_t first = names.address(entry, ends.first);
  const std::uint16_t last = ends.last ? names.address(entry, *ends.last) : first;
  if (first > last) {
    fail(entry,
         fmt::format("the range {} runs backward, from ${:04X} to ${:04X}", in_quotes(text), first, last));
  }
  return {first, last};
}

// A stack that grows down from the end of memory starts at $10000, which the register holds as 0.
std::uint16_t read_stack_top(Names& names, const TomlEntry& entry) {
  return names.number(entry, scalar_of(entry)) == kAddresses ? 0 : names.address(entry, entry.text);
}

bool names_an_abi(const TomlEntry& entry) {
  return (entry.kind == TomlEntry::Kind::text && same_ignoring_case(entry.key, "abi")) ||
         std::any_of(entry.children.begin(), entry.children.end(), names_an_abi);
}

bool has_c_functions(const DescriptorReading& reading) {
  const auto has_own_abi = [&](std::string_view key) {
    return reading.top.find(key) != nullptr && names_an_abi(*reading.top.find(key));
  };
  return reading.abi || has_own_abi("ops") || has_own_abi("stubs");
}

void find_cc65_runtime(DescriptorReading& reading) {
  MemoryMap& memory = reading.descriptor.memory;
  Names& names = reading.names;
  auto pointer = in_zero_page(names, {"c_sp", 2});
  if (!pointer) pointer = in_zero_page(names, {"sp", 2});
  if (pointer) {
    memory.c_stack_pointer = pointer->first;
    memory.runtime.push_back(*pointer);
  }
  for (const RuntimeVariable variable : kCc65Variables) {
    if (const auto range = in_zero_page(names, variable)) memory.runtime.push_back(*range);
  }
  // A function with `register` variables saves its caller's, whatever they hold.
  if (const auto range = in_zero_page(names, kRegisterBank)) memory.zeroed.push_back(*range);
}

// For the C64 and others, ld65 lays BSS over start-up code that runs once. What `zeroed` says of BSS holds
// there too.
void clear_overlaid_bss(Descriptor& descriptor) {
  const Lookup start = descriptor.symbols.find("__BSS_RUN__");
  const Lookup size = descriptor.symbols.find("__BSS_SIZE__");
  if (!start || !size) return;
  std::vector<bool> is_cleared(kAddresses);
  for (const Range range : descriptor.memory.zeroed) {
    for (std::int64_t address = range.first; address <= range.last; ++address)
      is_cleared[address] = address >= start.value && address - start.value < size.value;
  }
  for (Image& image : descriptor.images) {
    for (Segment& segment : image.segments) {
      for (std::size_t offset = 0; offset < segment.bytes.size() && !segment.bank; ++offset) {
        if (is_cleared[segment.address + offset]) segment.bytes[offset] = 0;
      }
    }
  }
}

void read_stacks(DescriptorReading& reading, const Table& table) {
  MemoryMap& memory = reading.descriptor.memory;
  const Cpu cpu = reading.descriptor.cpu;
  memory.line = table.line();
  if (const TomlEntry* stack = table.find("stack")) {
    memory.line = stack->line;
    memory.stack = is_6502(cpu) ? reading.names.address(*stack, scalar_of(*stack))
                                : read_stack_top(reading.names, *stack);
    if (is_6502(cpu) && *memory.stack > 0x1FF) {
      fail(*stack,
           "the 6502's 'stack' lies in page 1: write $FF or $1FF for its top; cc65's own is 'c_stack'");
    }
    if (is_6502(cpu)) *memory.stack |= 0x100;
  }
  const TomlEntry* c_stack = table.find("c_stack");
  if (!is_6502(cpu))
    return table.forbid({"c_stack"}, "is for cc65, on the 6502; here arguments go on 'stack'");
  if (c_stack != nullptr || has_c_functions(reading)) find_cc65_runtime(reading);
  if (c_stack == nullptr) return;
  memory.c_stack = read_stack_top(reading.names, *c_stack);
  if (!memory.c_stack_pointer) {
    fail(*c_stack,
         "'c_stack' needs cc65's zero-page label 'sp' or 'c_sp'; give it in [constants] if the symbols lack "
         "it");
  }
}

}  // namespace

std::vector<Range> read_ranges(Names& names, const TomlEntry* entry) {
  if (items_of(entry).size() > kMostRanges) fail_past_limit(*entry, "ranges", kMostRanges);
  if (entry != nullptr && is_pair_of_ends(*entry)) refuse_as_range(*entry);
  std::vector<Range> ranges;
  for (const TomlEntry& item : items_of(entry)) ranges.push_back(read_range(names, item));
  return ranges;
}

void read_memory_map(DescriptorReading& reading) {
  Names& names = reading.names;
  MemoryMap& memory = reading.descriptor.memory;
  const Table table(reading.top.find("memory"), kMemoryKeys);
  memory.rom = read_ranges(names, table.find("rom"));
  memory.zeroed = read_ranges(names, table.find("zeroed"));
  memory.io = read_ranges(names, table.find("io"));
  memory.ignore_writes = read_ranges(names, table.find("ignore_writes"));
  memory.scratch = read_ranges(names, table.find("scratch"));
  if (const TomlEntry* writable = table.find("writable")) memory.writable = read_ranges(names, writable);
  if (const TomlEntry* abi = reading.top.find("abi")) reading.abi = read_abi(*abi, reading.descriptor.cpu);
  read_stacks(reading, table);

  const Table boot(reading.top.find("boot"), kBootKeys);
  if (!boot) return clear_overlaid_bss(reading.descriptor);
  const TomlEntry& from = boot.require("from", "where the start-up code begins");
  reading.descriptor.boot = {.from = names.banked_address(from, scalar_of(from)), .line = from.line};
  if (const TomlEntry* until = boot.find("until"))
    reading.descriptor.boot->until = names.banked_address(*until, scalar_of(*until));
}

}  // namespace listcheck::detail
