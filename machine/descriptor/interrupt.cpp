// What an interrupt's handler does.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "machine/descriptor/reading.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

std::vector<std::uint32_t> operations_named(const TomlEntry* entry, const SubjectSpec& spec) {
  std::vector<std::string> names;
  for (const Operation& operation : spec.operations) names.push_back(operation.name);
  std::vector<std::uint32_t> indices;
  for (const TomlEntry& item : items_of(entry)) {
    auto found = std::find(names.begin(), names.end(), text_of(item));
    if (found == names.end()) found = std::find(names.begin(), names.end(), lower_case(item.text));
    if (found == names.end()) {
      fail(item, fmt::format("'{}' names {}, which is not among the operations: {}{}", lower_case(entry->key),
                             in_quotes(item.text), join(names, ", "), did_you_mean(item.text, names)));
    }
    indices.push_back(static_cast<std::uint32_t>(found - names.begin()));
  }
  return indices;
}

void read_saves(const Table& table, Names& names, Interrupt& interrupt) {
  TomlEntry saves{.kind = TomlEntry::Kind::list, .key = "saves", .line = table.line()};
  for (const TomlEntry& item : items_of(table.find("saves"))) {
    const bool is_banks = names.means_banks(item);
    interrupt.saves_banks |= is_banks;
    if (!is_banks) saves.children.push_back(item);
  }
  interrupt.saves = read_ranges(names, &saves);
}

void read_runs(const Table& table, SubjectSpec& spec, Interrupt& interrupt) {
  interrupt.runs = operations_named(table.find("runs"), spec);
  interrupt.handler_only = operations_named(table.find("handler_only"), spec);
  for (const std::uint32_t operation : interrupt.handler_only) {
    if (std::ranges::count(interrupt.runs, operation) == 0) interrupt.runs.push_back(operation);
    spec.assumptions.push_back(fmt::format("only the handler calls {}, so it is never interrupted",
                                           spec.operations[operation].name));
  }
  if (std::set(interrupt.handler_only.begin(), interrupt.handler_only.end()).size() == spec.operations.size())
    fail(*table.find("handler_only"), "'handler_only' names every operation, so none would be interrupted");
}

void check_walkable(const TomlEntry& walks, const SubjectSpec& spec) {
  if (!spec.has_nodes() && !spec.has(Field::live_count) && !spec.has(Field::key))
    fail(walks, "'walks' needs something to read: a sequence's 'size' and 'item', or a table's slots");
  if (spec.has_nodes() && !spec.shows_order())
    fail(walks, "'walks' needs lists to walk: describe 'head' and 'next'");
}

}  // namespace

void read_interrupt(DescriptorReading& reading) {
  const Table table(reading.top.find("interrupt"), kInterruptKeys);
  if (!table) return;
  SubjectSpec& spec = reading.descriptor.spec;
  Interrupt& interrupt = reading.descriptor.interrupt.emplace();
  read_saves(table, reading.names, interrupt);
  if (const TomlEntry* walks = table.find("walks")) interrupt.walks = truth_of(*walks);
  if (const TomlEntry* nmi = table.find("nmi")) interrupt.nmi = truth_of(*nmi);
  if (const TomlEntry* ends = table.find("ends_enabled")) interrupt.ends_enabled = truth_of(*ends);
  read_runs(table, spec, interrupt);
  if (interrupt.walks) {
    check_walkable(*table.find("walks"), spec);
  } else if (interrupt.runs.empty()) {
    throw Mistake{table.line(), "[interrupt] describes no handler: give it walks = true, or 'runs'"};
  }
}

}  // namespace listcheck::detail
