// The stages of read_descriptor, each in the file of its name. They throw Mistake.
#pragma once

#include "machine/descriptor/abi.hpp"
#include "machine/descriptor/descriptor.hpp"
#include "machine/descriptor/names.hpp"
#include "machine/descriptor/table.hpp"

namespace listcheck::detail {

struct DescriptorReading {
  const Table& top;
  Descriptor& descriptor;
  Names& names;
  std::optional<Convention> convention;
};

// `image` and `symbols`.
void read_program(const Table& top, const FileSource& files, Descriptor& descriptor);
// `abi`, [memory] and [boot].
void read_memory_map(DescriptorReading& reading);
// A list of "from..to", or none without the entry.
std::vector<Range> read_ranges(Names& names, const TomlEntry* entry);
// [ops] and [stubs].
void read_operations(DescriptorReading& reading);
// [nodes], [lists] and [free]. The operations say whether a null is ever compared.
void read_structure(DescriptorReading& reading);

}  // namespace listcheck::detail
