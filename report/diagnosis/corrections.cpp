#include "report/diagnosis/corrections.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "props/names.hpp"
#include "search/contain/runner.hpp"

namespace listcheck::detail {
namespace {

using Corrections = std::vector<Correction>;

constexpr EnumSet<Field> kLinks{Field::next, Field::prev, Field::free_next, Field::free_prev,
                                Field::head, Field::tail, Field::free_head, Field::free_tail};

void append(Corrections& corrections, Corrections more) {
  std::move(more.begin(), more.end(), std::back_inserter(corrections));
}

// The first of each field.
std::vector<Cell> wrong_cells(const Failure& failure, const SubjectSpec& subject) {
  std::vector<Cell> cells;
  EnumSet<Field> seen;
  for (const Evidence& evidence : failure.evidence) {
    const std::optional<Cell>& cell = evidence.finding.cell;
    if (!cell || seen.has(cell->field)) continue;
    seen.add(cell->field);
    cells.push_back(*cell);
  }
  // A free list that ends too soon is laid to its head, though any of its links may be the cause.
  if (seen.has(Field::free_head) && !seen.has(subject.free_link())) cells.push_back({subject.free_link(), 0});
  return cells;
}

void add_exchanged_fields(Corrections& corrections, Subject& subject, Field wrong) {
  const SubjectSpec& spec = subject.spec();
  for (const Field other : kAllFields) {
    if (other == wrong || is_node_field(other) != is_node_field(wrong) ||
        spec.cells_of(other) != spec.cells_of(wrong))
      continue;
    corrections.push_back(
        {.words = fmt::format("'{}' and '{}' change places", name_of(wrong), name_of(other)),
         .read = [=, &subject](Field field, std::uint32_t index) {
           return subject.read(field == wrong ? other : field == other ? wrong : field, index);
         }});
  }
}

void add_other_ends(Corrections& corrections, Checker& checker, Cell wrong) {
  if (!kLinks.has(wrong.field)) return;
  const NodeIndex& nodes = checker.reference().nodes;
  const Word found = checker.subject().read(wrong.field, wrong.index);
  if (nodes.slot_of(found) == kNoSlot && found != nodes.null(0)) {
    const std::string described = nodes.describe(found, nodes.null(0));
    corrections.push_back({.words = "null is " + described.substr(0, described.find(" (")), .null = found});
  }
  if (wrong.field != Field::next && wrong.field != Field::prev) return;
  for (const auto& [links, words] :
       {std::pair(Links::linear, "the lists are linear"), std::pair(Links::ring, "the lists are rings"),
        std::pair(Links::half_ring, "the lists are half rings")}) {
    if (links != checker.subject().spec().links) corrections.push_back({.words = words, .links = links});
  }
}

void add_call_corrections(Corrections& corrections, Subject& subject, std::uint32_t index) {
  const Operation& operation = subject.spec().operations[index];
  const auto is_exchangeable = [](const Parameter& one, const Parameter& other) {
    return (one.kind == other.kind && one.kind == ParameterKind::list) ||
           (one.is_numeric() && other.is_numeric());
  };
  for (const Parameter& first : operation.parameters) {
    for (const Parameter& second : operation.parameters) {
      if (&first >= &second || !is_exchangeable(first, second)) continue;
      corrections.push_back({.words = fmt::format("'{}' and '{}' change places for {}", first.name,
                                                  second.name, operation.name),
                             .apply = [=, &subject](Call call) {
                               if (call.operation == index) std::swap(call[first], call[second]);
                               return subject.apply(call);
                             }});
    }
  }
  if (!operation.has_failed) return;
  for (const bool is_everywhere : {false, true}) {
    corrections.push_back({.words = "success and failure are the other way round for " +
                                    (is_everywhere ? "every operation" : operation.name),
                           .apply = [=, &subject](const Call& call) {
                             Outcome outcome = subject.apply(call);
                             outcome.failed ^= is_everywhere || call.operation == index;
                             return outcome;
                           }});
  }
}

}  // namespace

std::vector<Correction> likely_corrections(Subject& subject, const Failure& failure, bool suspects_call,
                                           RunLog& log) {
  Corrections corrections;
  auto* const correctable = dynamic_cast<Correctable*>(&subject);
  if (suspects_call) {
    const std::uint32_t operation = failure.steps.back().operation;
    if (correctable != nullptr) corrections = correctable->corrections_of_operation(operation);
    add_call_corrections(corrections, subject, operation);
  }
  // A field that has followed a removal is where it is said to be, even if another copy of it is right.
  const bool only_allocates = std::all_of(failure.steps.begin(), failure.steps.end(), [&](const Step& step) {
    return subject.spec().operations[step.operation].allocates();
  });
  for (const Cell cell : wrong_cells(failure, subject.spec())) {
    Runner runner(subject, Reading::walk, log);
    runner.replay(failure.steps);
    add_exchanged_fields(corrections, subject, cell.field);
    add_other_ends(corrections, runner.checker(), cell);
    if (correctable != nullptr && only_allocates)
      append(corrections, correctable->corrections_of_field(cell.field, cell.index));
  }
  return corrections;
}

}  // namespace listcheck::detail
