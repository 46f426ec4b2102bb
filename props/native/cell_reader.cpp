#include "props/native/cell_reader.hpp"

#include <algorithm>

namespace listcheck::detail {

CellReader::CellReader(Subject& subject, const FieldSources& sources) : subject_(subject), sources_(sources) {
  std::vector<FieldSource> in_order(sources.all().begin(), sources.all().end());
  std::sort(in_order.begin(), in_order.end(),
            [](const FieldSource& one, const FieldSource& other) { return one.start < other.start; });
  for (const FieldSource& source : in_order) add_to_an_array(source);
  for (Array& array : arrays_) {
    for (std::size_t byte = array.record.size() - 1; byte-- > 0;) {
      if (array.record[byte].fields == array.record[byte + 1].fields)
        array.record[byte].run = array.record[byte + 1].run + 1;
    }
    is_on_heap_ |= array.lowest.start.depth != 0;
  }
}

// They come by rising address.
void CellReader::add_to_an_array(const FieldSource& source) {
  // Single cells that lie near each other make one record. The image then has them in one span.
  const std::uint32_t stride = source.count == 1 ? kLineBytes : source.stride;
  const auto offset_in = [&](const Array& array) {
    return source.start.offsets[source.start.depth] - array.lowest.start.offsets[source.start.depth];
  };
  auto array = std::find_if(arrays_.begin(), arrays_.end(), [&](const Array& each) {
    return each.lowest.first == source.first && each.lowest.count == source.count && each.stride == stride &&
           each.lowest.start.plus(offset_in(each)) == source.start &&
           offset_in(each) + source.width <= stride;
  });
  if (array == arrays_.end()) array = arrays_.insert(array, {source, stride});
  const std::size_t offset = offset_in(*array);
  array->record.resize(std::max(array->record.size(), offset + source.width));
  for (std::uint32_t byte = 0; byte < source.width; ++byte)
    array->record[offset + byte].fields.add(source.field);
}

bool CellReader::has_moved() const {
  return is_on_heap_ && std::any_of(arrays_.begin(), arrays_.end(), [](const Array& array) {
           return array.lowest.start.follow() != array.address;
         });
}

void CellReader::read_all(const MemoryImage& image, View& view) {
  for (Array& array : arrays_) {
    array.address = array.lowest.start.follow();
    array.start = image.offset_of(array.lowest);
    array.end = array.start + (array.lowest.count - 1) * array.stride +
                static_cast<std::uint32_t>(array.record.size());
  }
  for (const FieldSource& source : sources_.all()) {
    for (std::uint32_t index = source.first; index < source.first + source.count; ++index)
      view.set(source.field, index, subject_.read(source.field, index));
  }
}

void CellReader::read(std::span<const LineChange> changes, View& view) {
  for (const LineChange change : changes) {
    for (const Array& array : arrays_) {
      if (change.place >= array.start / kLineBytes && change.place * kLineBytes < array.end)
        read(array, change, view);
    }
  }
}

void CellReader::read(const Array& array, LineChange change, View& view) {
  const std::uint32_t line = change.place * kLineBytes;
  std::uint64_t bytes =
      change.bytes & all_ones(array.end - line) & ~all_ones(std::max(array.start, line) - line);
  while (bytes != 0) {
    const auto byte = static_cast<std::uint32_t>(std::countr_zero(bytes));
    const std::uint32_t offset = line + byte - array.start;
    const std::uint32_t index = array.lowest.first + offset / array.stride, within = offset % array.stride;
    const Array::Byte found =
        within < array.record.size() ? array.record[within] : Array::Byte{{}, array.stride - within};
    for (const Field field : found.fields) view.set(field, index, subject_.read(field, index));
    bytes &= ~all_ones(byte + found.run);
  }
}

}  // namespace listcheck::detail
