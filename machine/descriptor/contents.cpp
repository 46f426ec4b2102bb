// What the tables of every model say alike of values and fields.
#include <fmt/core.h>

#include "machine/descriptor/reading.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr Number kMostBits = 32;
constexpr std::size_t kMostFieldBytes = 3 * std::size_t{kMostEntries};

}  // namespace

void read_limits(const Table& table, Names& names, SubjectSpec& spec) {
  if (const TomlEntry* bits = table.find("value_bits"))
    spec.value_bits = names.number_in(*bits, 1, kMostBits);
  if (const TomlEntry* bits = table.find("key_bits")) spec.key_bits = names.number_in(*bits, 1, kMostBits);
  if (const TomlEntry* when_full = table.find("when_full"))
    spec.when_full = choose<WhenFull>(*when_full, {"refuse", "grow", "drop-front", "drop-back", "drop-any"});
}

// Left at the default width, code that drops or ignores a high byte would pass without a word.
void note_untried_bits(Descriptor& descriptor, const Table& table, Field field) {
  const std::string key = field == Field::key ? "key" : "value";
  const unsigned bits = field == Field::key ? descriptor.spec.key_bits : descriptor.spec.value_bits;
  if (!descriptor.field(field) || table.find(key + "_bits") != nullptr) return;
  const std::vector<std::uint16_t> all_set(kAddresses, 0xFF);
  const FixedSlots slots{};
  const Expression& expression = descriptor.field(field)->value;
  if (expression.bytes_read() < 2 || expression({slots.data(), all_set.data()}) >> bits <= 0) return;
  descriptor.spec.assumptions.push_back(
      fmt::format("only {0}s of {1} bits are tried, though '{2}' holds more; '{0}_bits' widens them", key,
                  bits, descriptor.spec.model == ModelKind::sequence ? "item" : key));
}

void measure_fields(Descriptor& descriptor) {
  std::size_t terms = 0, bytes = 0;
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    const std::optional<Formula>& field = descriptor.fields[i];
    if (!field) continue;
    descriptor.spec.widths[i] = sizeof(std::uint32_t);
    const std::size_t cells = descriptor.spec.cells_of(static_cast<Field>(i));
    terms += cells * field->value.size();
    bytes += cells * field->value.bytes_read();
    if (terms <= kMostFieldTerms && bytes <= kMostFieldBytes) continue;
    throw Mistake{
        field->line,
        fmt::format("over all nodes and lists, the fields are past the limit of {} terms or {} bytes read",
                    with_commas(kMostFieldTerms), with_commas(kMostFieldBytes))};
  }
}

}  // namespace listcheck::detail
