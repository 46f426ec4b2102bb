#include "props/native/memory_image.hpp"

#include <algorithm>

namespace listcheck::detail {
namespace {

// Between two with cells. Comparing them costs less than beginning another run.
constexpr std::uint32_t kMostIdleLines = 1;

// A free node's link may have the bytes of a field that only counts while the node is live.
bool take_turns(const FieldSource& live, const FieldSource& free) {
  return live.field <= Field::key && (free.field == Field::free_next || free.field == Field::free_prev) &&
         live.first == 0 && free.first == 0;
}

// `one` starts no later than `other`.
bool clash(const FieldSource& one, const FieldSource& other) {
  const std::uintptr_t distance = other.start.follow() - one.start.follow();
  if (distance >= one.extent()) return false;
  if (one.stride != other.stride && other.count != 1) return true;
  const std::uintptr_t within = distance % one.stride;
  if (within + other.width > one.stride) return true;
  return within < one.width && !(distance == within && (take_turns(one, other) || take_turns(other, one)));
}

}  // namespace

bool fits_an_image(const SubjectSpec& subject, const FieldSources& sources) {
  for (const Field field : kAllFields) {
    if (subject.has(field) && !sources.fields().has(field)) return false;
  }
  const std::span<const FieldSource> all = sources.all();
  const auto is_fit = [](const FieldSource& source) {
    // So that no cell lies in two lines.
    return source.is_plain && source.start.depth == 0 && source.start.follow() % source.width == 0 &&
           source.stride % source.width == 0;
  };
  return std::all_of(all.begin(), all.end(), is_fit) &&
         std::none_of(all.begin(), all.end(), [&](const FieldSource& one) {
           return std::any_of(all.begin(), all.end(), [&](const FieldSource& other) {
             return &one != &other && one.start <= other.start && clash(one, other);
           });
         });
}

MemoryImage::MemoryImage(std::span<const FieldSource> sources) {
  std::vector<std::pair<std::uintptr_t, std::uintptr_t>> ends;
  for (const FieldSource& source : sources)
    ends.emplace_back(source.start.follow(), source.start.follow() + source.extent());
  std::sort(ends.begin(), ends.end());
  for (const auto& [start, end] : ends) {
    if (spans_.empty() || line_of(start) > line_of(spans_.back().end - 1) + 1)
      spans_.push_back({start, end, line_count_});
    Span& span = spans_.back();
    span.end = std::max(span.end, end);
    line_count_ = span.place_of(line_of(span.end - 1)) + 1;
  }
  add_runs(sources);
}

void MemoryImage::add_runs(std::span<const FieldSource> sources) {
  std::vector<std::uint8_t> has_cells(line_count_);
  for (const FieldSource& source : sources) {
    const std::size_t start = offset_of(source), end = start + source.extent();
    if (source.stride <= kLineBytes) {
      std::fill(&has_cells[start / kLineBytes], &has_cells[(end - 1) / kLineBytes] + 1, 1);
      continue;
    }
    for (std::size_t cell = start; cell < end; cell += source.stride)
      has_cells[cell / kLineBytes] = has_cells[(cell + source.width - 1) / kLineBytes] = 1;
  }
  for (const Span& span : spans_) {
    for (const Line* line = line_of(span.start); line <= line_of(span.end - 1); ++line) {
      const std::uint32_t place = span.place_of(line);
      if (has_cells[place] == 0) continue;
      const bool joins = !runs_.empty() && runs_.back().place >= span.place &&
                         place - runs_.back().place - runs_.back().count <= kMostIdleLines;
      if (!joins) runs_.push_back({line, place});
      runs_.back().count = place - runs_.back().place + 1;
    }
  }
}

std::uint32_t MemoryImage::lines_in_runs() const {
  std::uint32_t lines = 0;
  for (const LineRun& run : runs_) lines += run.count;
  return lines;
}

std::uint32_t MemoryImage::offset_of(const FieldSource& source) const {
  const std::uintptr_t address = source.start.follow();
  const auto span =
      std::find_if(spans_.begin(), spans_.end(), [&](const Span& each) { return address < each.end; });
  return static_cast<std::uint32_t>(span->place_of(line_of(address)) * kLineBytes + address % kLineBytes);
}

}  // namespace listcheck::detail
