#include "fuzz/input.hpp"

#include <algorithm>
#include <listcheck/detail/actions.hpp>

#include "models/trace_text.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// No text begins with $F7, in UTF-8 or after a byte-order mark.
constexpr std::string_view kMark = "\xF7lc1";
constexpr std::size_t kMostKeptSteps = 16'384;
constexpr std::size_t kAmpleBytesPerStep = 32;

// A step's variables as numbers, each 0 for its usual value.
enum Part : std::uint8_t { list_part, from_part, slot_part, node_part, noise_part, value_part, key_part };
using Parts = std::array<Word, 7>;

void put_number(std::string& bytes, Word number) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

bool take_number(std::string_view& bytes, Word& number) {
  number = 0;
  for (unsigned shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    number |= Word{byte & 0x7FU} << shift;
    if (byte < 0x80) return true;
  }
  return false;
}

// Of each operation: its action, and how many before it have the same.
std::vector<Word> codes_of(const Description& subject) {
  std::array<Word, kActionCount> earlier{};
  std::vector<Word> codes;
  codes.reserve(subject.operations.size());
  for (const Operation& operation : subject.operations) {
    const auto action = static_cast<std::size_t>(operation.action);
    codes.push_back(action + kActionCount * earlier[action]++);
  }
  return codes;
}

Parts parts_of(const Step& step, std::size_t index, Action action) {
  const auto list = [&](Variable variable, std::uint16_t number) -> Word {
    if (!takes(action, variable)) return 0;
    return names_node(action) ? static_cast<std::uint16_t>(number + 1) : number;
  };
  return {list(Variable::list, step.list),
          list(Variable::from, step.from),
          static_cast<Slot>(step.slot + 1),
          step.node < index ? index - step.node : 0,
          step.noise,
          step.value,
          step.key};
}

Step step_of(std::uint16_t operation, const Parts& parts, const Steps& earlier, const Description& subject) {
  const Action action = subject.operations[operation].action;
  const auto list = [&](Variable variable, Word part) -> std::uint16_t {
    if (!takes(action, variable)) return 0;
    if (names_node(action) && part-- == 0) return kOwnList;
    return static_cast<std::uint16_t>(part < subject.lists ? part : part % subject.lists);
  };
  Step step{.operation = operation,
            .list = list(Variable::list, parts[list_part]),
            .from = list(Variable::from, parts[from_part]),
            .noise = static_cast<std::uint32_t>(parts[noise_part])};
  if (parts[slot_part] != 0 && subject.free == FreeKind::caller && allocates(action))
    step.slot = static_cast<Slot>((parts[slot_part] - 1) % subject.capacity);
  if (const Word back = parts[node_part]; names_node(action) && back != 0 && back <= earlier.size()) {
    const auto maker = static_cast<std::uint32_t>(earlier.size() - back);
    if (facts(subject.operations[earlier[maker].operation].action).gives_node) step.node = maker;
  }
  if (takes(action, Variable::value))
    step.value = parts[value_part] & all_ones(subject.value_from_subject ? 64 : subject.value_bits);
  if (takes(action, Variable::key)) step.key = parts[key_part] & all_ones(subject.key_bits);
  return step;
}

}  // namespace

std::size_t longest_input_steps(const Description& subject) {
  return std::min<std::size_t>(4 * subject.capacity + 256, kMostKeptSteps);
}

std::size_t longest_input_bytes(const Description& subject) {
  return kMark.size() + longest_input_steps(subject) * kAmpleBytesPerStep;
}

std::string encode_input(std::span<const Step> steps, const Description& subject, std::size_t limit) {
  const std::vector<Word> codes = codes_of(subject);
  std::string bytes(kMark.substr(0, limit));
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const Step& step = steps[index];
    const Parts parts = parts_of(step, index, subject.operations[step.operation].action);
    const std::size_t start = bytes.size();
    put_number(bytes, codes[step.operation]);
    const std::size_t present = bytes.size();
    bytes += '\0';
    for (std::size_t part = 0; part < parts.size(); ++part) {
      if (parts[part] == 0) continue;
      bytes[present] = static_cast<char>(bytes[present] | 1 << part);
      put_number(bytes, parts[part]);
    }
    if (bytes.size() > limit) return bytes.substr(0, start);
  }
  return bytes;
}

std::optional<Steps> decode_input(std::string_view bytes, const Description& subject) {
  if (!bytes.starts_with(kMark)) return std::nullopt;
  bytes.remove_prefix(kMark.size());
  const std::vector<Word> codes = codes_of(subject);
  Steps steps;
  steps.reserve(std::min(bytes.size() / 2, kLongestTrace));
  while (!bytes.empty()) {
    Word code = 0, present = 0;
    if (!take_number(bytes, code) || !take_number(bytes, present)) return std::nullopt;
    const auto known = std::find(codes.begin(), codes.end(), code);
    if (known == codes.end() || steps.size() == kLongestTrace) return std::nullopt;
    Parts parts{};
    for (std::size_t part = 0; part < parts.size(); ++part) {
      if ((present >> part & 1) != 0 && !take_number(bytes, parts[part])) return std::nullopt;
    }
    steps.push_back(step_of(static_cast<std::uint16_t>(known - codes.begin()), parts, steps, subject));
  }
  return steps;
}

Steps steps_of(std::string_view bytes, const Description& subject) {
  if (bytes.starts_with(kMark)) return decode_input(bytes, subject).value_or(Steps{});
  try {
    return parse_trace(bytes, "", subject);
  } catch (const InputError&) {
    return {};
  }
}

Steps read_trace_or_input(const std::string& path, const Description& subject,
                          std::vector<std::uint32_t>* lines) {
  const std::string bytes = read_bytes(path, kLargestTraceFile);
  if (!bytes.starts_with(kMark)) return parse_trace(bytes, path, subject, lines);
  if (std::optional<Steps> steps = decode_input(bytes, subject)) return std::move(*steps);
  throw InputError(path, "this libFuzzer input is cut short, too long, or has an operation that " +
                             printable(subject.name) + " lacks");
}

}  // namespace listcheck::detail
