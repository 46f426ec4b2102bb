// What a descriptor says, checked, with its files read and its expressions compiled.
#pragma once

#include <array>
#include <listcheck/detail/subject.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "machine/descriptor/file_source.hpp"
#include "machine/descriptor/registers.hpp"
#include "machine/hardware/hardware.hpp"
#include "machine/image/image.hpp"
#include "machine/symbols/symbol_table.hpp"

namespace listcheck::detail {

inline constexpr std::size_t kDescriptorLimit = kMebibyte;

// Handles and fields are 32 bits wide, so that -1 equals -1 wherever it is written.
constexpr Word to_word(Number number) { return static_cast<std::uint32_t>(number); }
constexpr Number from_word(Word handle) { return static_cast<std::int32_t>(handle); }

// An expression that a message may have to quote.
struct Formula {
  Expression value;
  std::string text;
  std::uint32_t line = 0;
};

// An expression's text for a message: printable, with each run of white space as one space.
std::string one_line(std::string_view text);

// One entry of `set`, or one piece of an argument.
struct Assignment {
  enum class Target : std::uint8_t { reg, flag, memory, stack, port, nextreg };

  Target target = Target::reg;
  std::uint8_t shift = 0;    // the value's low bits to drop
  std::uint8_t bytes = 0;    // of memory or stack
  std::uint16_t offset = 0;  // from the lowest stacked byte
  Register reg;
  Expression value;
  Expression address;
  std::optional<Expression> bank;  // without it, memory is written as the CPU would
};

// The bytes of a call's stacked arguments.
struct Stacked {
  std::uint16_t bytes = 0;
  bool on_c_stack = false;
  bool callee_pops = true;
};

enum class Each : std::uint8_t { once, list, node };

// One step of an operation.
struct Routine {
  std::optional<Formula> call;         // without one, the step only writes memory
  std::optional<Expression> bank;      // that is mapped in first
  std::optional<BankedAddress> until;  // the call also ends on reaching this
  std::vector<Assignment> inputs;      // all are worked out before any is stored
  Stacked stacked;
  std::optional<Expression> returned;
  std::optional<Expression> failed;
  Each each = Each::once;
  std::string misplaced;  // why the image cannot have the routine at its label, unless code puts it there

  // Of the routine, unless that depends on the variables.
  std::optional<Number> address() const { return call ? call->value.constant() : std::nullopt; }
};

struct Procedure {
  std::vector<Routine> steps;
  std::optional<Expression> failed;  // besides the steps' own, after the last
  std::optional<Expression> result;
  std::vector<Register> keeps;
  bool keeps_banks = false;
  std::optional<Expression> max_cycles;  // worked out before the call
  std::vector<Formula> preconditions, ensures, ensures_failed;
  std::vector<std::string> variables;  // its own, for the slots from slot::kFirstOwn on
  std::vector<Expression> olds;        // for those from slot::kFirstOld on
};

struct Stub {
  BankedAddress place;
  std::vector<Assignment> outputs;
  Stacked stacked;
};

struct Boot {
  BankedAddress from;
  std::optional<BankedAddress> until;  // without it, the code returns
  std::uint32_t line = 0;
};

struct MemoryMap {
  std::optional<std::uint16_t> stack;  // as slot::kSp has it
  std::optional<std::uint16_t> c_stack;
  std::optional<std::uint16_t> c_stack_pointer;  // where cc65's code keeps it
  std::optional<std::uint32_t> default_top;  // of the stack that is not given, once a dry run has moved it
  std::vector<Range> cartridge;              // ROM whose writes go to a mapper
  std::uint16_t usual_rom_end = 0;           // below this the machine has ROM, unless something is paged in
  std::vector<Range> rom, zeroed, io, ignore_writes, scratch;
  std::optional<std::vector<Range>> writable;
  std::vector<Range> runtime;  // the C compiler's own variables: always writable
  std::uint32_t line = 1;      // of `stack`, or else of the table
};

struct Interrupt {
  bool walks = false;
  std::vector<std::uint32_t> runs;          // into Descriptor::procedures
  std::vector<std::uint32_t> handler_only;  // those of them that nothing else calls
  bool nmi = false;
  bool ends_enabled = false;
  std::vector<Range> saves;  // memory that the handler puts back, as it does the registers
  bool saves_banks = false;
};

// Where an allocator's arena lies. Its parts are in the handles.
struct ArenaPlace {
  std::optional<Location> in_bank;  // some byte of it, unless it is in whatever init leaves mapped in
  std::uint32_t line = 0;
};

// A mutant's instruction.
struct Patch {
  Physical cell{};
  std::vector<std::uint8_t> bytes;
};

struct Descriptor {
  std::string file;
  Cpu cpu = Cpu::mos6502;
  SubjectSpec spec;  // but for `watched`, which follows from the rest
  Handles handles;

  Hardware hardware;
  PageTable resting;  // what init leaves mapped in, once that is known
  std::vector<Image> images;
  SymbolTable symbols;
  MemoryMap memory;
  std::optional<Boot> boot;
  std::vector<Stub> stubs;
  Patch patch;  // stored after [boot] has put the code where it runs

  std::array<std::optional<Formula>, kFieldCount> fields;
  std::optional<Formula> bucket;
  std::vector<std::vector<BankedAddress>> payloads;  // the addresses, by slot
  std::uint32_t payload_line = 0;
  ArenaPlace arena;
  std::vector<Formula> invariants;

  Procedure init;  // perhaps of no steps
  std::uint32_t init_noise = 0;
  std::vector<Procedure> procedures;  // beside spec.operations
  std::optional<Interrupt> interrupt;

  // `cells` has an entry for each of the machine's.
  Frame frame(const Number* slots, const std::uint16_t* cells) const {
    return {slots, cells, &resting, &hardware.space};
  }
  // Of a routine at a constant address: in its own bank, or else in the one that init leaves.
  std::optional<Location> entry_of(const Routine& step) const;
  // Of a byte of the arena.
  Location in_arena(std::uint16_t address) const;
  Number handle(std::uint32_t slot) const { return from_word(handles.nodes[slot]); }
  const std::optional<Formula>& field(Field which) const { return fields[static_cast<std::size_t>(which)]; }
  std::optional<Formula>& field(Field which) { return fields[static_cast<std::size_t>(which)]; }
};

// Gives `visit` each cell that the image loads, and its byte.
template <class Visit>
void for_each_loaded(const Image& image, const AddressSpace& space, Visit visit) {
  for (const WholeImage::Part& part : image.whole.parts) {
    Physical cell = space.holder_of(kind_of(image.format))->first + part.offset;
    for (const std::uint8_t byte : part.bytes) visit(std::exchange(cell, cell + 1), byte);
  }
  for (const Segment& segment : image.segments) {
    const Physical first = space.in_bank(segment.address, segment.bank.value_or(0));
    for (std::uint32_t i = 0; i < segment.bytes.size(); ++i)
      visit(segment.bank ? first + i : space.at_power_on().cell(segment.address + i), segment.bytes[i]);
  }
}

// Those that the machine checks itself.
PropertySet watched_properties(const Descriptor& descriptor);

// Throws InputError, which names the file and line.
Descriptor read_descriptor(const std::string& path, const FileSource& files);

}  // namespace listcheck::detail
