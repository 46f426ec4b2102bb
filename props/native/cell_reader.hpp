#pragma once

#include "props/native/memory_image.hpp"

namespace listcheck::detail {

// Keeps a View of the fields that have sources, by reading through the adapter each cell whose bytes change.
class CellReader {
 public:
  CellReader(Subject& subject, const FieldSources& sources);

  // Whether a source on the heap is no longer where read_all found it.
  bool has_moved() const;
  void read_all(const MemoryImage& image, View& view);
  void read(std::span<const LineChange> changes, View& view);

 private:
  // Sources that lie among each other, as the members of an array of structs do.
  struct Array {
    struct Byte {
      EnumSet<Field> fields;  // that read it
      std::uint32_t run = 1;  // bytes from here on that the same fields read
    };

    FieldSource lowest;
    std::uint32_t stride = 0;
    std::vector<Byte> record;  // as far as it holds cells
    std::uintptr_t address = 0;
    std::uint32_t start = 0, end = 0;  // in the image
  };

  void add_to_an_array(const FieldSource& source);
  void read(const Array& array, LineChange change, View& view);

  Subject& subject_;
  const FieldSources& sources_;
  std::vector<Array> arrays_;
  bool is_on_heap_ = false;
};

}  // namespace listcheck::detail
