#include "props/native/memory_image.hpp"

#include <algorithm>

namespace listcheck::detail {
namespace {

// Beyond this, finding what changed costs less than comparing everything.
constexpr std::uint32_t kMostComparedLines = 160;
constexpr std::uint32_t kMostImageLines = 4096;

// When the cells of a field are compared. Two may share bytes only if they never are at once.
enum class Role : std::uint8_t { none, live, free, always };

Role role_of(const FieldSource& source) {
  if (!is_node_field(source.field) || source.field == Field::used || source.first != 0) return Role::always;
  return source.field >= Field::free_next ? Role::free : Role::live;
}

}  // namespace

std::optional<MemoryImage> MemoryImage::of(const SubjectSpec& subject, const FieldSources& sources) {
  for (const Field field : kAllFields) {
    if (subject.has(field) && !sources.fields().has(field)) return std::nullopt;
  }
  for (const FieldSource& source : sources.all()) {
    if (!source.is_plain || source.start.depth != 0) return std::nullopt;
  }
  MemoryImage image;
  image.add_spans(sources.all());
  if (image.line_count_ > kMostImageLines || !image.add_runs(sources.all())) return std::nullopt;
  return image;
}

void MemoryImage::add_spans(std::span<const FieldSource> sources) {
  std::vector<std::pair<const Line*, const Line*>> ends;
  for (const FieldSource& source : sources)
    ends.emplace_back(line_of(source.start.follow()), line_of(source.start.follow() + source.extent() - 1) + 1);
  std::sort(ends.begin(), ends.end());
  for (const auto& [first, end] : ends) {
    if (spans_.empty() || first > spans_.back().first + spans_.back().count) spans_.push_back({first, line_count_});
    LineRun& span = spans_.back();
    span.count = std::max(span.count, static_cast<std::uint32_t>(end - span.first));
    line_count_ = span.place + span.count;
  }
}

// Says whether they are few enough, and whether every byte has one meaning at a time.
bool MemoryImage::add_runs(std::span<const FieldSource> sources) {
  struct Owner {
    Role role = Role::none;
    Slot slot = 0;
  };
  std::vector<Owner> owners(line_count_ * sizeof(Line));
  std::vector<bool> has_cells(line_count_);
  for (const FieldSource& source : sources) {
    const Role role = role_of(source);
    const std::uint32_t start = offset_of(source);
    for (std::uint32_t place = 0; place < source.count; ++place) {
      for (std::uint32_t byte = 0; byte < source.width; ++byte) {
        const std::uint32_t offset = start + place * source.stride + byte;
        Owner& owner = owners[offset];
        const bool is_first = owner.role == Role::none;
        const bool takes_turns =
            owner.slot == place && role != owner.role && std::max(role, owner.role) != Role::always;
        if (!is_first && !takes_turns) return false;
        owner = {is_first ? role : Role::always, static_cast<Slot>(place)};
        has_cells[offset / sizeof(Line)] = true;
      }
    }
  }
  for (const LineRun& span : spans_) {
    for (std::uint32_t line = 0; line < span.count; ++line) {
      if (!has_cells[span.place + line]) continue;
      if (line == 0 || !has_cells[span.place + line - 1]) runs_.push_back({span.first + line, span.place + line});
      ++runs_.back().count;
    }
  }
  return std::count(has_cells.begin(), has_cells.end(), true) <= kMostComparedLines;
}

std::uint32_t MemoryImage::offset_of(const FieldSource& source) const {
  const std::uintptr_t address = source.start.follow();
  const auto span = std::find_if(spans_.rbegin(), spans_.rend(),
                                 [&](const LineRun& each) { return each.first <= line_of(address); });
  return static_cast<std::uint32_t>(span->place * sizeof(Line) + address -
                                    reinterpret_cast<std::uintptr_t>(span->first));
}

}  // namespace listcheck::detail
