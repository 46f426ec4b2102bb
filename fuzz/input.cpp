#include "fuzz/input.hpp"

#include <algorithm>
#include <listcheck/detail/built_ins.hpp>

#include "models/trace_text.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/varint.hpp"

namespace listcheck::detail {
namespace {

// No text begins with $F7, in UTF-8 or after a byte-order mark.
constexpr std::string_view kMark = "\xF7lc1";
constexpr std::size_t kMostKeptSteps = 16'384;
constexpr std::size_t kAmpleBytesPerStep = 32;

// A step's arguments as numbers, each 0 for its usual value. An operation's first node is node_part, whatever
// its variable. What the first seven have no place for follows in the order of the parameters.
enum Part : std::uint8_t {
  list_part,
  from_part,
  slot_part,
  node_part,
  noise_part,
  value_part,
  key_part,
  more_parts
};
using Parts = std::array<Word, more_parts + kVariableCount>;

// These have their place here as their code, plus the table's length for each earlier operation that does the
// same. Files hold such codes, so the table never changes.
constexpr std::pair<ModelKind, std::string_view> kNumbered[] = {
    {ModelKind::lists, "push_front"},    {ModelKind::lists, "push_back"},
    {ModelKind::lists, "insert_sorted"}, {ModelKind::lists, "insert_before"},
    {ModelKind::lists, "insert_after"},  {ModelKind::lists, "remove"},
    {ModelKind::lists, "pop_front"},     {ModelKind::lists, "pop_back"},
    {ModelKind::lists, "clear"},         {ModelKind::lists, "move_front"},
    {ModelKind::lists, "move_back"},     {ModelKind::lists, "splice"},
    {ModelKind::lists, "find"},          {ModelKind::lists, "remove_if"},
    {ModelKind::pool, "alloc"},          {ModelKind::pool, "free"},
    {ModelKind::map, "insert"},          {ModelKind::map, "find"},
    {ModelKind::map, "remove"},          {ModelKind::map, "remove_if"},
    {ModelKind::map, "clear"},           {ModelKind::map, "destroy"},
    {ModelKind::map, "iterate"}};
// Any other goes by a digest of its meaning, or of its name where the meaning is the user's.
constexpr Word kFirstDigestCode = 1 << 13;
constexpr Word kDigestCodes = (1 << 21) - 2 * kFirstDigestCode;

std::vector<Word> codes_of(const SubjectSpec& subject) {
  std::vector<Word> codes;
  codes.reserve(subject.operations.size());
  for (const Operation& operation : subject.operations) {
    const bool is_own = operation.row == kOwnRow || kBuiltIns[operation.row].name == "nothing";
    const std::string_view meaning = is_own ? operation.name : kBuiltIns[operation.row].name;
    const auto* numbered =
        std::find(std::begin(kNumbered), std::end(kNumbered), std::pair(subject.model, meaning));
    Word code = !is_own && numbered != std::end(kNumbered)
                    ? static_cast<Word>(numbered - std::begin(kNumbered))
                    : kFirstDigestCode + digest_of(meaning) % kDigestCodes;
    while (std::find(codes.begin(), codes.end(), code) != codes.end()) code += std::size(kNumbered);
    codes.push_back(code);
  }
  return codes;
}

// Calls visit(parameter, part) for each.
void for_each_part(const Operation& operation, auto visit) {
  std::uint8_t next = more_parts;
  for (const Parameter& parameter : operation.parameters) {
    const bool is_first_node =
        operation.names_node() && parameter.variable == operation.nodes.front().variable;
    const bool is_supplied =
        parameter.kind == ParameterKind::new_node && parameter.variable == operation.nodes.back().variable;
    visit(parameter, is_first_node                           ? node_part
                     : is_supplied                           ? slot_part
                     : parameter.variable == Variable::list  ? list_part
                     : parameter.variable == Variable::from  ? from_part
                     : parameter.variable == Variable::value ? value_part
                     : parameter.variable == Variable::key   ? key_part
                                                             : Part{next++});
  }
}

// So that 0 can stand for the plainest free node, or in an operation that names a node, for that node's own
// list.
bool is_stored_plus_one(const Parameter& parameter, const Operation& operation) {
  return parameter.kind == ParameterKind::new_node ||
         (parameter.kind == ParameterKind::list && operation.names_node());
}

// A node goes by how many steps back it was made.
Parts parts_of(const Step& step, std::size_t index, const Operation& operation) {
  Parts parts{};
  parts[noise_part] = step.noise;
  for_each_part(operation, [&](const Parameter& parameter, std::size_t part) {
    const Word word = step[parameter];
    if (parameter.kind == ParameterKind::node) {
      const bool is_earlier = is_of_step(word) && (word & kStepBits) < index;
      parts[part] = is_adopted(word) ? word
                    : is_earlier     ? (word & ~Word{kStepBits}) | (index - (word & kStepBits))
                                     : 0;
    } else {
      parts[part] = is_stored_plus_one(parameter, operation) ? static_cast<std::uint16_t>(word + 1) : word;
    }
  });
  return parts;
}

Word name_from(Word part, const Steps& earlier, const SubjectSpec& subject) {
  if (is_adopted(part) && subject.start == Start::adopt)
    return adopted_name(static_cast<Slot>(part) % subject.capacity);
  const Word back = part & kStepBits;
  if (!is_of_step(part) || back == 0 || back > earlier.size()) return kNullNode;
  const Operation& maker = subject.operations[earlier[earlier.size() - back].operation];
  return maker.can_be_named() && (part == back || maker.effect) ? part - back + (earlier.size() - back)
                                                                : kNullNode;
}

Step step_of(std::size_t index, const Parts& parts, const Steps& earlier, const SubjectSpec& subject) {
  const Operation& operation = subject.operations[index];
  Step step = plain_step(subject, index);
  step.noise = static_cast<std::uint32_t>(parts[noise_part]);
  for_each_part(operation, [&](const Parameter& parameter, std::size_t part) {
    const Word word = parts[part];
    if (parameter.kind == ParameterKind::node) {
      step[parameter] = name_from(word, earlier, subject);
    } else if (parameter.kind == ParameterKind::value || parameter.kind == ParameterKind::key) {
      step[parameter] =
          parameter.kind == ParameterKind::value && subject.value_from_subject ? word : word & parameter.most;
    } else if (word != 0) {
      const Word number = word - (is_stored_plus_one(parameter, operation) ? 1 : 0);
      step[parameter] = number <= parameter.most ? number : number % (parameter.most + 1);
    } else if (may_be_own_list(parameter, operation)) {
      step[parameter] = kOwnList;
    }
  });
  return step;
}

}  // namespace

std::size_t longest_input_steps(const SubjectSpec& subject) {
  return std::min<std::size_t>(4 * subject.capacity + 256, kMostKeptSteps);
}

std::size_t longest_input_bytes(const SubjectSpec& subject) {
  return kMark.size() + longest_input_steps(subject) * kAmpleBytesPerStep;
}

std::string encode_input(std::span<const Step> steps, const SubjectSpec& subject, std::size_t limit) {
  const std::vector<Word> codes = codes_of(subject);
  std::string bytes(kMark.substr(0, limit));
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const Step& step = steps[index];
    const Parts parts = parts_of(step, index, subject.operations[step.operation]);
    const std::size_t start = bytes.size();
    put_varint(bytes, codes[step.operation]);
    Word present = 0;
    for (std::size_t part = 0; part < parts.size(); ++part) present |= Word{parts[part] != 0} << part;
    put_varint(bytes, present);
    for (const Word part : parts) {
      if (part != 0) put_varint(bytes, part);
    }
    if (bytes.size() > limit) return bytes.substr(0, start);
  }
  return bytes;
}

std::optional<Steps> decode_input(std::string_view bytes, const SubjectSpec& subject) {
  if (!bytes.starts_with(kMark)) return std::nullopt;
  bytes.remove_prefix(kMark.size());
  const std::vector<Word> codes = codes_of(subject);
  Steps steps;
  steps.reserve(std::min(bytes.size() / 2, kLongestTrace));
  while (!bytes.empty()) {
    Word code = 0, present = 0;
    if (!take_varint(bytes, code) || !take_varint(bytes, present)) return std::nullopt;
    const auto known = std::find(codes.begin(), codes.end(), code);
    if (known == codes.end() || steps.size() == kLongestTrace) return std::nullopt;
    Parts parts{};
    for (std::size_t part = 0; part < parts.size(); ++part) {
      if ((present >> part & 1) != 0 && !take_varint(bytes, parts[part])) return std::nullopt;
    }
    steps.push_back(step_of(static_cast<std::size_t>(known - codes.begin()), parts, steps, subject));
  }
  return steps;
}

Steps steps_of(std::string_view bytes, const SubjectSpec& subject) {
  if (bytes.starts_with(kMark)) return decode_input(bytes, subject).value_or(Steps{});
  try {
    return parse_trace(bytes, "", subject);
  } catch (const InputError&) {
    return {};
  }
}

Steps read_trace_or_input(const std::string& path, const SubjectSpec& subject,
                          std::vector<std::uint32_t>* lines) {
  const std::string bytes = read_bytes(path, kLargestTraceFile);
  if (!bytes.starts_with(kMark)) return parse_trace(bytes, path, subject, lines);
  if (std::optional<Steps> steps = decode_input(bytes, subject)) return std::move(*steps);
  throw InputError(path, "this libFuzzer input is cut short, too long, or has an operation that " +
                             printable(subject.name) + " lacks");
}

}  // namespace listcheck::detail
