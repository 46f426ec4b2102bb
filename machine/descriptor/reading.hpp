// The stages of read_descriptor, by the file that holds each. They throw Mistake.
#pragma once

#include "machine/descriptor/abi.hpp"
#include "machine/descriptor/descriptor.hpp"
#include "machine/descriptor/names.hpp"
#include "machine/descriptor/table.hpp"

namespace listcheck::detail {

// Of all fields, their terms times their cells. It bounds the time and memory that reading them takes.
inline constexpr std::size_t kMostFieldTerms = std::size_t{1} << 25;

// Those that hold a node.
inline constexpr std::array kHandleFields{
    Field::next,      Field::prev,      Field::head,      Field::tail,      Field::entry,
    Field::free_next, Field::free_prev, Field::free_head, Field::free_tail, Field::free_entry};

// Where a field of a node stands.
inline const Place kOfNode{.variables = {slot::kNode}, .yielding = {slot::kIndex}};

struct DescriptorReading {
  const Table& top;
  Descriptor& descriptor;
  Names& names;
  std::optional<Abi> abi;  // of the top level
};

// program.cpp: `cpu`, `machine`, `image` and `symbols`.
void read_program(const Table& top, const FileSource& files, Descriptor& descriptor);

// banks.cpp: puts the images and labels into the machine's banks; later, sees that the fields' banks exist.
void check_image_fits(const Image& image, const TomlEntry& entry, const Hardware& hardware);
void map_as_image_says(const Image& image, Hardware& hardware);
std::optional<std::uint32_t> bank_of(std::uint16_t address, const Paging& paging, const AddressSpace& space);
void check_banks_of_fields(const Descriptor& descriptor);

// agreement.cpp: fills in Routine::misplaced.
void compare_image_with_labels(Descriptor& descriptor);

// memory_map.cpp: `abi`, [memory] and [boot].
void read_memory_map(DescriptorReading& reading);
// A list of "from..to", or none without the entry.
std::vector<Range> read_ranges(Names& names, const TomlEntry* entry);

// operations.cpp: [ops].
void read_operations(DescriptorReading& reading);

// variables.cpp: `vars`, which become the operation's parameters. Gives their names.
std::vector<std::string> read_variables(const DescriptorReading& reading, const TomlEntry* vars,
                                        Operation& operation);
// An operation that does nothing takes the list, node, key and value that its expressions use.
void take_what_is_used(Operation& operation, const Procedure& procedure, const SubjectSpec& subject);

// calls.cpp: [stubs], and one call of an operation.
void read_stubs(DescriptorReading& reading);
// `shared` is the operation's own table, whose `returns` and `abi` serve each step without its own.
Routine read_step(const DescriptorReading& reading, const Table& table, Place place, const Table& shared,
                  bool is_last);
Abi read_abi(const TomlEntry& entry, Cpu cpu);
Register read_register(const DescriptorReading& reading, const TomlEntry& entry, std::string_view word);

// structure.cpp: the fields and rules in [nodes], [lists] and [free].
void read_structure(DescriptorReading& reading);

// nodeless.cpp: [sequence], [table] or [arena], in place of those and the handles.
void read_nodeless(DescriptorReading& reading);
// The table that describes this model, and its keys.
const TableKeys& keys_of(ModelKind model);

// contents.cpp: `value_bits`, `key_bits` and `when_full`; a value or key that is wider than is tried; the
// fields' widths.
void read_limits(const Table& table, Names& names, SubjectSpec& spec);
void note_untried_bits(Descriptor& descriptor, const Table& table, Field field);
void measure_fields(Descriptor& descriptor);

// handles.cpp: the handles and nulls in the same tables. The fields and operations say which nulls matter.
void read_handles(DescriptorReading& reading);

// payload.cpp: `payload`, once the handles are known.
void read_payloads(DescriptorReading& reading);

// interrupt.cpp: [interrupt], once the operations and fields are known.
void read_interrupt(DescriptorReading& reading);
// idle_keys.cpp: last, as it only adds to the assumptions.
void note_idle_keys(DescriptorReading& reading);

}  // namespace listcheck::detail
