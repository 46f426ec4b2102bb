#include "props/native/survey.hpp"

#include <algorithm>
#include <listcheck/detail/traits.hpp>

#include "props/native/sanitizer.hpp"
#include "support/random.hpp"

namespace listcheck::detail {
namespace {

constexpr Word kEachByte = 0x0101010101010101;
constexpr std::ptrdiff_t kWidestCell = 16;
// The next cell is usually this near to the last.
constexpr std::ptrdiff_t kNearBytes = 16 * 1024;
constexpr std::uint32_t kPlainTrials = 16'384;

std::span<std::uint8_t> around(const std::uint8_t* byte, std::ptrdiff_t reach,
                               std::span<std::uint8_t> whole) {
  const std::ptrdiff_t at = byte - whole.data(), from = std::max<std::ptrdiff_t>(at - reach + 1, 0);
  return whole.subspan(from, std::min(at + reach, std::ssize(whole)) - from);
}

std::span<std::uint8_t> bytes_of(const FieldSource& source, std::uint32_t place) {
  return {reinterpret_cast<std::uint8_t*>(source.start.follow()) + std::size_t{place} * source.stride,
          source.width};
}

Word low_bytes(std::span<const std::uint8_t> bytes) {
  Word word = 0;
  copy_bytes_unchecked(bytes.first(std::min(bytes.size(), sizeof word)),
                       reinterpret_cast<std::uint8_t*>(&word));
  return word;
}

}  // namespace

Survey::Survey(Subject& subject, const Reference& reference, SubjectMemory& memory,
               std::function<void()> pulse)
    : subject_(subject),
      spec_(subject.spec()),
      reference_(reference),
      memory_(memory),
      pulse_(std::move(pulse)) {}

std::vector<FieldSource> Survey::sources_of(Field field) {
  const std::uint32_t cells = spec_.cells_of(field);
  // Reserved nodes may lie anywhere.
  const std::uint32_t in_a_row = is_node_field(field) ? spec_.capacity : cells;
  std::vector<FieldSource> sources;
  for (std::uint32_t first = 0; first < cells; first += sources.back().count) {
    const std::optional<FieldSource> source = source_of(field, first, first == 0 ? in_a_row : 1);
    if (!source) return {};
    sources.push_back(*source);
  }
  return sources;
}

std::optional<FieldSource> Survey::source_of(Field field, std::uint32_t first, std::uint32_t count) {
  std::vector<CellBytes> found;
  for (const std::uint32_t index : samples_of(field, first, count)) {
    if (const std::optional<CellBytes> cell = locate(field, index)) found.push_back(*cell);
  }
  if (found.size() < std::min(count, 2U)) return std::nullopt;
  const Region& region = *found[0].region;
  if (std::any_of(found.begin(), found.end(), [&](const CellBytes& cell) { return cell.region != &region; }))
    return std::nullopt;

  const std::ptrdiff_t stride = count == 1 ? 0
                                           : (found[1].bytes.data() - found[0].bytes.data()) /
                                                 (std::ptrdiff_t{found[1].index} - found[0].index);
  // Which bytes matter can depend on what they hold, as in `state != 0`.
  std::ptrdiff_t from = PTRDIFF_MAX, to = PTRDIFF_MIN;
  for (const CellBytes& cell : found) {
    const std::ptrdiff_t offset = cell.bytes.data() - region.bytes.data() - (cell.index - first) * stride;
    from = std::min(from, offset);
    to = std::max(to, offset + std::ssize(cell.bytes));
  }
  const std::ptrdiff_t width = to - from;
  if (from < 0 || width > kWidestCell || (count > 1 && stride < width) ||
      to + (count - 1) * stride > std::ssize(region.bytes))
    return std::nullopt;

  FieldSource source{field,
                     first,
                     count,
                     region.path.plus(from),
                     static_cast<std::uint32_t>(std::max(stride, width)),
                     static_cast<std::uint32_t>(width)};
  if (!reads_nothing_else(source, region, found)) return std::nullopt;
  source.is_plain = is_plain(source, region);
  return source;
}

// Of nodes, two that are live and two that are free, as far as there are any.
std::vector<std::uint32_t> Survey::samples_of(Field field, std::uint32_t first, std::uint32_t count) const {
  if (count == 1) return {first};
  if (!is_node_field(field)) return {0, 1};
  const Pool& pool = reference_.model.pool();
  std::vector<std::uint32_t> samples;
  for (std::uint32_t index = 0; index < std::min(pool.live(), 2U); ++index)
    samples.push_back(pool.live_node(index));
  for (std::uint32_t index = 0; index < std::min(count - pool.live(), 2U); ++index)
    samples.push_back(pool.free_node(index));
  return samples;
}

bool Survey::changes(Field field, std::uint32_t index, const Region& region, std::span<std::uint8_t> part,
                     Overwrite overwrite) {
  pulse_();
  const Word before = subject_.read(field, index);
  memory_.overwrite(part, overwrite.kept, overwrite.flipped);
  const Word after = subject_.read(field, index);
  memory_.restore(region, part);
  return after != before;
}

std::optional<Survey::CellBytes> Survey::locate(Field field, std::uint32_t index) {
  std::optional<CellBytes> found;
  if (const Region* near = last_found_.region)
    found = locate_in(field, index, *near, around(last_found_.bytes.data(), kNearBytes, near->bytes));
  for (const Region& region : memory_.regions()) {
    if (!found) found = locate_in(field, index, region, region.bytes);
  }
  if (found) last_found_ = *found;
  return found;
}

// Halves `part` until one byte is left, and then tries that byte's neighbours.
std::optional<Survey::CellBytes> Survey::locate_in(Field field, std::uint32_t index, const Region& region,
                                                   std::span<std::uint8_t> part) {
  // The first keeps a pointer aligned, or UBSan would object to it.
  static constexpr Overwrite kWays[] = {{~Word{0}, 0x10 * kEachByte}, {0, 0}, {~Word{0}, ~Word{0}}};
  const auto way_to_change = [&](std::span<std::uint8_t> bytes) {
    return std::find_if(std::begin(kWays), std::end(kWays),
                        [&](Overwrite way) { return changes(field, index, region, bytes, way); });
  };
  const Overwrite* const way = way_to_change(part);
  if (way == std::end(kWays)) return std::nullopt;
  while (part.size() > 1) {
    const std::span<std::uint8_t> half = part.first(part.size() / 2);
    part = changes(field, index, region, half, *way) ? half : part.subspan(half.size());
  }
  std::uint8_t *first = nullptr, *last = nullptr;
  for (std::uint8_t& byte : around(part.data(), kWidestCell, region.bytes)) {
    if (way_to_change({&byte, 1}) == std::end(kWays)) continue;
    if (first == nullptr) first = &byte;
    last = &byte;
  }
  if (first == nullptr) return std::nullopt;
  return CellBytes{&region, index, {first, last + 1}};
}

// Every cell must read the same with all other memory overwritten, its neighbours included.
bool Survey::reads_nothing_else(const FieldSource& source, const Region& region,
                                std::span<const CellBytes> samples) {
  std::vector<Word> before;
  for (std::uint32_t place = 0; place < source.count; ++place)
    before.push_back(subject_.read(source.field, source.first + place));
  const auto holds_amid = [&](Word fill, std::uint32_t first, std::uint32_t step) {
    pulse_();
    for (const Region& each : memory_.regions()) memory_.overwrite(each.bytes, 0, fill);
    for (std::uint32_t place = first; place < source.count; place += step)
      memory_.restore(region, bytes_of(source, place));
    for (std::uint32_t place = first; place < source.count; place += step) {
      if (subject_.read(source.field, source.first + place) != before[place]) return false;
    }
    return true;
  };

  // For a comparison with a variable, as in `node == tail ? nullptr : node->next`. Of two nodes, one has a
  // next.
  std::vector<std::pair<std::uint32_t, Word>> trials;
  for (const CellBytes& sample : samples.first(std::min<std::size_t>(samples.size(), 2))) {
    const std::uint32_t place = sample.index - source.first;
    for (const Word word :
         {before[place], is_node_field(source.field) ? reference_.nodes.handle(sample.index) : 0}) {
      // The word, in every variable of some width.
      for (const std::uint32_t bits : {8, 16, 32, 64}) {
        if (word != 0 && word <= all_ones(bits))
          trials.emplace_back(place, word * (~Word{0} / all_ones(bits)));
      }
    }
  }

  // Nothing may allocate from here on.
  bool holds = true;
  std::uint32_t turn = 0;
  for (const Word fill : {Word{0}, ~Word{0}, Word{0x9E3779B97F4A7C15}, kEachByte})
    holds = holds && holds_amid(fill, turn++ % std::min(source.count, 2U), 2);
  for (const auto& [place, fill] : trials) holds = holds && holds_amid(fill, place, source.count);
  for (const Region& each : memory_.regions()) memory_.restore(each, each.bytes);
  return holds;
}

bool Survey::is_plain(const FieldSource& source, const Region& region) {
  if (source.width > sizeof(Word) || !std::has_single_bit(source.width)) return false;
  const auto read = [&](std::uint32_t place) { return subject_.read(source.field, source.first + place); };
  for (std::uint32_t place = 0; place < source.count; ++place) {
    if ((read(place) & all_ones(8 * source.width)) != low_bytes(bytes_of(source, place))) return false;
  }
  // A reserved node only has to stay as it is.
  if (source.first != 0) return true;

  const std::vector<Word> words = words_of(source.field);
  const std::size_t rounds = std::min<std::size_t>(words.size(), 2 + kPlainTrials / source.count);
  bool holds = true;
  for (std::size_t round = 0; holds && round < rounds; ++round) {
    for (std::uint32_t place = 0; holds && place < source.count; ++place) {
      const Word word = words[(place * rounds + round) % words.size()];
      copy_bytes_unchecked({reinterpret_cast<const std::uint8_t*>(&word), source.width},
                           bytes_of(source, place).data());
      holds = read(place) == word;
    }
  }
  memory_.restore(region, {bytes_of(source, 0).data(), source.extent()});
  return holds;
}

// All that the model may expect in the field, but of wide numbers only a sample.
std::vector<Word> Survey::words_of(Field field) const {
  std::vector<Word> words;
  if (holds_handles(field)) {
    const bool is_of_free_nodes =
        field == Field::free_next || field == Field::free_prev || field >= Field::free_entry;
    if (field != Field::entry && field != Field::free_entry) {
      if (!is_of_free_nodes && spec_.model != ModelKind::pool) words = subject_.handles().nulls;
      if (spec_.free == FreeKind::list && (is_of_free_nodes || field == spec_.free_link()))
        words.push_back(reference_.free.null);
    }
    for (std::uint32_t slot = 0; slot < spec_.capacity; ++slot)
      words.push_back(reference_.nodes.handle(slot));
    return words;
  }
  constexpr Word kSampled = 256;
  const Word most = field == Field::used    ? 1
                    : field == Field::value ? all_ones(spec_.value_bits)
                    : field == Field::key   ? all_ones(spec_.key_bits)
                                            : spec_.capacity;
  words.push_back(most);
  for (Word word = 0; word < std::min(most, kSampled); ++word) words.push_back(word);
  for (Random random(0); most > kSampled && words.size() < 2 * kSampled;)
    words.push_back(random.next() % most);
  return words;
}

}  // namespace listcheck::detail
