#pragma once

#include <functional>

#include "props/native/subject_memory.hpp"
#include "props/reference.hpp"

namespace listcheck::detail {

// Finds which bytes a native subject's fields are read from, by overwriting its memory and reading them
// again. A field that follows a pointer or a link then crashes or hangs, so this is for a process of its own.
class Survey {
 public:
  // The subject holds what `reference` says, and `memory` has saved that. `pulse` is called now and then.
  Survey(Subject& subject, const Reference& reference, SubjectMemory& memory, std::function<void()> pulse);

  // For all of the field's cells, or else empty.
  std::vector<FieldSource> sources_of(Field field);

 private:
  using Region = SubjectMemory::Region;
  struct Overwrite {
    Word kept, flipped;
  };
  struct CellBytes {
    const Region* region = nullptr;
    std::uint32_t index = 0;
    std::span<std::uint8_t> bytes;
  };

  std::optional<FieldSource> source_of(Field field, std::uint32_t first, std::uint32_t count);
  std::vector<std::uint32_t> samples_of(Field field, std::uint32_t first, std::uint32_t count) const;
  bool changes(Field field, std::uint32_t index, const Region& region, std::span<std::uint8_t> part,
               Overwrite overwrite);
  std::optional<CellBytes> locate(Field field, std::uint32_t index);
  std::optional<CellBytes> locate_in(Field field, std::uint32_t index, const Region& region,
                                     std::span<std::uint8_t> part);
  bool reads_nothing_else(const FieldSource& source, const Region& region,
                          std::span<const CellBytes> samples);
  bool is_plain(const FieldSource& source, const Region& region);
  std::vector<Word> words_of(Field field) const;

  Subject& subject_;
  const SubjectSpec& spec_;
  const Reference& reference_;
  SubjectMemory& memory_;
  std::function<void()> pulse_;
  CellBytes last_found_;
};

}  // namespace listcheck::detail
