#pragma once

#include <span>
#include <string_view>

namespace listcheck::detail {

struct AssembledFile {
  std::string_view name;
  std::string_view bytes;
};

// A bundled 8-bit subject, as the build assembled it.
struct AssembledSubject {
  std::string_view name;  // "soa-roots/6502/small"
  std::string_view summary;
  bool faulty;
  std::span<const AssembledFile> files;  // the descriptor, "subject.toml", then the files that it names
};

// Without those whose assembler the build did not find; empty when LISTCHECK_ASSEMBLE is off.
std::span<const AssembledSubject> assembled_subjects();

}  // namespace listcheck::detail
