#include "props/native/change_finder.hpp"

#include <algorithm>
#include <utility>

#include "props/native/write_log.hpp"

namespace listcheck::detail {
namespace {

// Following a step's log costs about as much as comparing this many bytes.
constexpr std::size_t kBytesPerLog = 6 * 1024;
// What audits may add to a step, likewise.
constexpr std::size_t kAuditedBytesPerStep = 256;
// After so many audits, every edge counts as new again.
constexpr std::uint32_t kAuditsPerForgetting = 64;
// With more than this between two nodes' cells, each node is compared by itself.
constexpr std::uint32_t kLongestComparedGap = 128;

std::size_t lines_between(std::uintptr_t from, std::uintptr_t to) { return line_of(to - 1) - line_of(from) + 1; }

// A bit for each byte of the line that lies from `start` to before `end`. Some must.
std::uint64_t bytes_within(const Line* line, std::uintptr_t start, std::uintptr_t end) {
  const auto address = reinterpret_cast<std::uintptr_t>(line);
  return all_ones(static_cast<std::uint32_t>(end - address)) &
         ~all_ones(static_cast<std::uint32_t>(std::max(start, address) - address));
}

std::size_t largest_extent(const FieldSources& sources) {
  std::size_t bytes = 0;
  for (const FieldSource& source : sources.all()) bytes = std::max(bytes, source.extent());
  return bytes;
}

}  // namespace

bool ChangeFinder::gains_by_log(const FieldSources& sources) {
  return largest_extent(sources) > kBytesPerLog + write_log.edges.size();
}

ChangeFinder::ChangeFinder(Subject& subject, FieldSources& sources, bool may_use_log)
    : subject_(subject),
      sources_(sources),
      uses_log_(may_use_log && !sources.doubts().has(Doubt::has_unseen_writes) && gains_by_log(sources)) {
  std::vector<FieldSource> in_order(sources.all().begin(), sources.all().end());
  std::sort(in_order.begin(), in_order.end(),
            [](const FieldSource& one, const FieldSource& other) { return one.start < other.start; });
  for (const FieldSource& source : in_order) add_to_an_array(source);

  std::size_t bytes = 0;
  for (Array& array : arrays_) {
    for (std::uint32_t byte = array.used - 1; byte-- > 0;) {
      if (array.record[byte].fields == array.record[byte + 1].fields)
        array.record[byte].run = array.record[byte + 1].run + 1;
    }
    is_on_heap_ |= array.path.depth != 0;
    bytes += std::size_t{array.count} * std::min(array.stride, array.used + kLongestComparedGap);
  }
  steps_to_audit_ = steps_between_audits_ = static_cast<std::uint32_t>(1 + bytes / kAuditedBytesPerStep);
}

ChangeFinder::~ChangeFinder() { release_log(); }

// They come by rising address.
void ChangeFinder::add_to_an_array(const FieldSource& source) {
  // Single cells that lie near each other make one record.
  const std::uint32_t stride = source.count == 1 ? 4 * sizeof(Line) : source.stride;
  const auto offset_in = [&](const Array& array) {
    return source.start.offsets[source.start.depth] - array.path.offsets[array.path.depth];
  };
  auto array = std::find_if(arrays_.begin(), arrays_.end(), [&](const Array& each) {
    return each.first == source.first && each.count == source.count && each.stride == stride &&
           each.path.plus(offset_in(each)) == source.start && offset_in(each) + source.width <= stride;
  });
  if (array == arrays_.end()) array = arrays_.insert(array, {source.start, source.first, source.count, stride});
  const auto offset = static_cast<std::uint32_t>(offset_in(*array));
  array->used = std::max(array->used, offset + source.width);
  array->record.resize(array->used);
  for (std::uint32_t byte = 0; byte < source.width; ++byte) array->record[offset + byte].fields.add(source.field);
}

void ChangeFinder::refresh(View& view, bool is_after_reset) {
  if (view.stale || (is_on_heap_ && has_moved())) [[unlikely]] {
    read_all(view);
  } else if (is_after_reset || write_log.reader != this || write_log.count > write_log.writes.size()) {
    compare_all(view);
  } else {
    return follow_log(view);
  }
  if (uses_log_) claim_log();
}

bool ChangeFinder::has_moved() const {
  return std::any_of(arrays_.begin(), arrays_.end(),
                     [](const Array& array) { return array.path.follow() != array.start; });
}

void ChangeFinder::read_all(View& view) {
  for (Array& array : arrays_) {
    array.start = array.path.follow();
    array.end = array.start + std::size_t{array.count - 1} * array.stride + array.used;
    array.copy.resize(lines_between(array.start, array.end));
    for (std::size_t line = 0; line < array.copy.size(); ++line)
      take_changes(line_of(array.start)[line], array.copy[line]);
  }
  for (const FieldSource& source : sources_.all()) {
    for (std::uint32_t index = source.first; index < source.first + source.count; ++index)
      view.set(source.field, index, subject_.read(source.field, index));
  }
}

void ChangeFinder::claim_log() {
  write_log.reader = this;
  write_log.count = 0;
  write_log.start = UINTPTR_MAX;
  write_log.end = 0;
  for (const Array& array : arrays_) {
    write_log.start = std::min(write_log.start, array.start);
    write_log.end = std::max(write_log.end, array.end);
  }
}

void ChangeFinder::release_log() {
  if (write_log.reader != this) return;
  write_log.reader = nullptr;
  write_log.start = write_log.end = 0;
}

void ChangeFinder::follow_log(View& view) {
  const Line* last = nullptr;
  for (const WriteLog::Write write : std::span(write_log.writes.data(), write_log.count)) {
    const Line* const line = line_of(write.address);
    const std::uintptr_t end = write.address + write.size;
    if (line != line_of(end - 1)) [[unlikely]] {
      for (Array& array : arrays_) {
        if (write.address < array.end && end > array.start)
          compare(array, std::max(write.address, array.start), std::min(end, array.end), view);
      }
    } else if (line != std::exchange(last, line)) {
      for (Array& array : arrays_) {
        if (line >= line_of(array.start) && line <= line_of(array.end - 1)) read_changes(array, line, view);
      }
    }
  }
  write_log.count = 0;

  // Code that writes unseen is most likely in a branch that is seldom taken.
  if (has_new_edges()) audit(view);
  if (--steps_to_audit_ != 0) return;
  steps_to_audit_ = steps_between_audits_;
  audit(view);
  if (++audits_ % kAuditsPerForgetting == 0) std::fill(write_log.edges.begin(), write_log.edges.end(), 0);
}

bool ChangeFinder::has_new_edges() {
  const auto start = reinterpret_cast<std::uintptr_t>(write_log.edges.data());
  const std::uintptr_t end = start + write_log.edges.size();
  const std::size_t count = lines_between(start, end);
  known_edges_.resize(count);
  bool has_any = false;
  for (std::size_t line = 0;; ++line) {
    line += find_difference_(line_of(start) + line, known_edges_.data() + line, count - line);
    if (line == count) return has_any;
    has_any |= (take_changes(line_of(start)[line], known_edges_[line]) & bytes_within(line_of(start) + line, start, end)) != 0;
  }
}

void ChangeFinder::audit(View& view) {
  if (write_log.reader != this || !compare_all(view)) return;
  sources_.note(Doubt::has_unseen_writes);
  uses_log_ = false;
  release_log();
}

bool ChangeFinder::compare_all(View& view) {
  bool has_any = false;
  for (Array& array : arrays_) {
    if (array.count == 1 || array.stride <= array.used + kLongestComparedGap) {
      has_any |= compare(array, array.start, array.end, view);
      continue;
    }
    for (std::uintptr_t record = array.start; record < array.end; record += array.stride)
      has_any |= compare(array, record, record + array.used, view);
  }
  return has_any;
}

bool ChangeFinder::compare(Array& array, std::uintptr_t from, std::uintptr_t to, View& view) {
  const Line* const end = line_of(to - 1) + 1;
  bool has_any = false;
  for (const Line* line = line_of(from); line < end; ++line) {
    line += find_difference_(line, array.copy.data() + (line - line_of(array.start)), end - line);
    if (line != end) has_any |= read_changes(array, line, view);
  }
  return has_any;
}

bool ChangeFinder::read_changes(Array& array, const Line* line, View& view) {
  const std::uint64_t all = take_changes(*line, array.copy[line - line_of(array.start)]) &
                            bytes_within(line, array.start, array.end);
  for (std::uint64_t changed = all; changed != 0;) {
    const int byte = std::countr_zero(changed);
    const auto offset = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(line) + byte - array.start);
    const std::uint32_t place = offset / array.stride, within = offset % array.stride;
    const Array::Byte found = within < array.used ? array.record[within] : Array::Byte{{}, array.stride - within};
    for (const Field field : found.fields) view.set(field, array.first + place, subject_.read(field, array.first + place));
    changed &= ~all_ones(byte + found.run);
  }
  return all != 0;
}

}  // namespace listcheck::detail
