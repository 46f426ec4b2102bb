#include "report/diagnosis/unset_memory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "props/names.hpp"
#include "search/contain/watch.hpp"

namespace listcheck::detail {
namespace {

// What programs and debugging allocators fill fresh memory with. ASan's malloc uses $BE.
constexpr std::uint8_t kFills[] = {0xFF, 0xAA, 0x55, 0xA5, 0x5A, 0xCC, 0xCD, 0xEE, 0xBE};

// How many bytes of the word are the same fill, if it has no others. The adapter may have widened its type.
std::uint32_t filled_bytes(Word word) {
  if (std::find(std::begin(kFills), std::end(kFills), word & 0xFF) == std::end(kFills)) return 0;
  for (const std::uint32_t bytes : {1, 2, 4, 8}) {
    if (word == ((word & 0xFF) * (~Word{0} / 0xFF) & all_ones(8 * bytes))) return bytes;
  }
  return 0;
}

bool is_link(Field field) {
  return !EnumSet<Field>{Field::value, Field::key,        Field::used,
                         Field::size,  Field::live_count, Field::free_size}
              .has(field);
}

std::string hint_for(Runner& runner, std::span<const Step> steps, Cell cell) {
  Subject& subject = runner.checker().subject();
  const NodeIndex& nodes = runner.checker().reference().nodes;
  const bool is_on_heap = subject.spec().free == FreeKind::heap && is_node_field(cell.field);
  runner.skim(steps);
  const Word word = subject.read(cell.field, cell.index);
  if (is_link(cell.field) && word == nodes.null(0)) return {};
  if (word == 0 && steps.empty()) {
    return fmt::format(
        "The wrong '{}' is 0, as an adapter's bytes are at first, so it may be unset memory: "
        "does the set-up write it?",
        name_of(cell.field));
  }
  const std::uint32_t bytes = filled_bytes(word);
  if (bytes == 0 || (is_link(cell.field) && nodes.slot_of(word) != kNoSlot)) return {};
  if (is_on_heap) {
    if (bytes < 4) return {};
  } else {
    runner.start();
    if (subject.read(cell.field, cell.index) != word) return {};
  }
  return fmt::format(
      "The wrong '{}' holds the fill byte ${:02X}{}, so it may be unset memory: does {} write it?",
      subject.spec().has_nodes() ? name_of(cell.field) : "size", word & 0xFF,
      steps.empty() || is_on_heap ? "" : ", as it did after init",
      steps.empty() ? "the set-up" : "the operation");
}

}  // namespace

std::string unset_memory_hint(Sandbox& sandbox, const Failure& failure) {
  const auto wrong = std::find_if(failure.evidence.begin(), failure.evidence.end(),
                                  [](const Evidence& evidence) { return evidence.finding.cell.has_value(); });
  if (!sandbox.spec().native || wrong == failure.evidence.end()) return {};
  // An item or an entry cannot be read before there is one.
  if (!sandbox.spec().has_nodes() && is_node_field(wrong->finding.cell->field)) return {};
  const std::vector<std::string> hints = watch(sandbox, [&](Runner& runner, const Channel& parent) {
    parent.send(hint_for(runner, failure.steps, *wrong->finding.cell));
  });
  return hints.empty() ? "" : hints.front();
}

}  // namespace listcheck::detail
