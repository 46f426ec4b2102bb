#include "machine/descriptor/descriptor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "machine/descriptor/reading.hpp"
#include "models/nodeless.hpp"
#include "models/nouns.hpp"
#include "models/operations.hpp"
#include "props/names.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint64_t kFormat = 1;

// Comes first, because a later format may have keys that this one lacks.
void check_format(const TomlEntry& document) {
  for (const TomlEntry& entry : document.children) {
    if (!same_ignoring_case(entry.key, "format")) continue;
    const auto format = parse_number(trim(scalar_of(entry)));
    if (format == kFormat) continue;
    fail(entry, fmt::format("this listcheck reads format {}, not {}{}", kFormat, in_quotes(entry.text),
                            format > kFormat ? "; the descriptor needs a later version" : ""));
  }
}

bool is_blank(std::string_view text) { return trim(text) == "?" || trim(text).ends_with(" ?"); }

void find_blanks(const TomlEntry& entry, std::vector<const TomlEntry*>& blanks) {
  if (is_blank(entry.text) || is_blank(entry.key)) return blanks.push_back(&entry);
  for (const TomlEntry& child : entry.children) find_blanks(child, blanks);
}

void check_filled_in(const TomlEntry& document) {
  std::vector<const TomlEntry*> blanks;
  find_blanks(document, blanks);
  if (blanks.empty()) return;
  const std::string more = blanks.size() == 1
                               ? ""
                               : fmt::format("; {} in all, and the next is on line {}",
                                             counted(blanks.size(), "\"?\" mark"), blanks[1]->line);
  fail(*blanks[0],
       fmt::format("{} is left to fill in: replace its \"?\"{}", in_quotes(blanks[0]->key), more));
}

void read_exemptions(const Table& top, SubjectSpec& spec) {
  std::vector<std::string_view> properties;
  for (const Property property : all_properties()) properties.push_back(name_of(property));
  for (const TomlEntry& item : items_of(top.find("skip"))) {
    spec.skipped.add(static_cast<Property>(choice_of(item, properties)));
    if (spec.skipped == all_properties())
      fail(item, "every property is skipped, so nothing could be checked");
  }
  for (const Property property : spec.skipped) {
    spec.assumptions.push_back(fmt::format("{} is skipped", name_of(property)));
  }
  if (const std::string fault = fault_in_skipping(spec); !fault.empty()) fail(*top.find("skip"), fault);
  if (!spec.has_nodes() && spec.model != ModelKind::allocator && spec.stops_at_capacity())
    spec.assumptions.push_back(fmt::format("at most {} live at once", counted_slots(spec.capacity, spec)));
  if (spec.has_nodes() && spec.stops_at_capacity() &&
      (spec.free != FreeKind::caller || spec.skipped.has(Property::capacity)))
    spec.assumptions.emplace_back("no allocation is tried once 'count' nodes are live");
  for (const TomlEntry& item : items_of(top.find("allow")))
    spec.allow_stale_tail = choose<bool>(item, {"stale-tail"}, 1);
  if (spec.allow_stale_tail) {
    spec.assumptions.emplace_back("stale-tail is allowed: an empty list's tail may hold anything");
  }
}

const TomlEntry& entry_of(const Table& top, const Operation& operation) {
  const std::span<const TomlEntry> entries = members_of(top.find("ops"));
  return *std::find_if(entries.begin(), entries.end(),
                       [&](const TomlEntry& entry) { return same_ignoring_case(entry.key, operation.name); });
}

// A descriptor that shows too little would pass anything.
void check_enough_is_described(const Table& top, const Descriptor& descriptor) {
  const SubjectSpec& spec = descriptor.spec;
  const bool shows_new_nodes =
      !spec.has_nodes() || spec.free != FreeKind::unknown || spec.has(Field::used) || spec.shows_order();
  bool shows_anything =
      watched_properties(descriptor).has(Property::assertion) ||
      std::any_of(spec.widths.begin(), spec.widths.end(), [](auto width) { return width != 0; });
  for (const Operation& operation : spec.operations) {
    shows_anything = shows_anything || operation.has_result || operation.has_failed;
    if (const std::string fault = fault_in_operation(operation, spec); !fault.empty())
      fail(entry_of(top, operation), fault);
    if (!operation.allocates() || operation.has_result || shows_new_nodes) continue;
    fail(entry_of(top, operation), fmt::format("nothing shows which node {} takes: give it a 'result', or "
                                               "describe 'head' and 'next', 'used' or [free]",
                                               operation.name));
  }
  if (!shows_anything) {
    fail(*top.find(keys_of(spec.model).name),
         "no field, 'result' or 'failed' is described, so nothing could be checked");
  }
}

void check_model_can_follow(const Table& top, const SubjectSpec& spec) {
  const Table nodes(top.find(keys_of(spec.model).name), keys_of(spec.model)),
      lists(top.find("lists"), kListsKeys);
  for (const auto& [entry, fault] : {std::pair(nodes.find("when_full"), fault_in_when_full(spec)),
                                     std::pair(nodes.find("start"), fault_in_start(spec)),
                                     std::pair(lists.find("ties"), fault_in_ties(spec))}) {
    if (!fault.empty())
      fail(*entry, fmt::format("{} cannot be {}: {}", in_quotes(entry->key), in_quotes(entry->text), fault));
  }
}

void forbid_other_models(const Table& top, const SubjectSpec& spec) {
  const std::string_view model = kModelNames[static_cast<std::size_t>(spec.model)];
  const std::string why =
      fmt::format("is not for the model '{}', which {} describes", model, keys_of(spec.model).place);
  if (!spec.has_nodes()) top.forbid({"lists", "free", "allow"}, why);
  for (const TableKeys& keys : {kNodesKeys, kSequenceKeys, kTableKeys, kArenaKeys}) {
    if (keys.name != keys_of(spec.model).name) top.forbid({keys.name}, why);
  }
}

Place place_of_invariants(const SubjectSpec& spec) {
  Place place{.variables = {slot::kLive, slot::kLength}, .model = spec.model};
  place.variables.add_if(spec.has_nodes(), slot::kList);
  place.yielding.add_if(spec.has_nodes() || spec.model == ModelKind::sequence || spec.table_slots != 0,
                        slot::kIndex);
  place.yielding.add_if(spec.has_nodes() || spec.model == ModelKind::allocator, slot::kNode);
  place.yielding.add_if(spec.model == ModelKind::allocator, slot::kValue);
  return place;
}

void read_document(const TomlEntry& document, const FileSource& files, Descriptor& descriptor) {
  check_format(document);
  check_filled_in(document);
  const Table top(&document, kTopKeys);
  SubjectSpec& spec = descriptor.spec;
  if (top.find("machine") == nullptr) choice_of(top.require("cpu", kCpuChoices), kCpuNames);
  spec.model = static_cast<ModelKind>(
      choice_of(top.require("model", "lists, pool, map, sequence, table or allocator"), kModelNames));
  forbid_other_models(top, spec);
  if (const Table free(top.find("free"), kFreeKeys); free) {
    spec.free =
        choose<FreeKind>(free.require("kind", "list, stack or caller"), {"list", "stack", "caller"}, 1);
  }
  spec.takes_noise = true;

  read_program(top, files, descriptor);
  Names names(descriptor.cpu, descriptor.symbols, top.find("constants"));
  names.load(descriptor);
  names.settle_constants();
  DescriptorReading reading{top, descriptor, names};
  read_memory_map(reading);
  spec.has_nodes() ? read_structure(reading) : read_nodeless(reading);
  read_operations(reading);
  read_stubs(reading);
  if (spec.has_nodes()) read_handles(reading);
  read_payloads(reading);
  check_banks_of_fields(descriptor);
  compare_image_with_labels(descriptor);

  for (const TomlEntry& item : items_of(top.find("invariants")))
    descriptor.invariants.push_back(names.formula(item, place_of_invariants(spec)));
  read_exemptions(top, spec);
  read_interrupt(reading);
  check_model_can_follow(top, spec);
  check_enough_is_described(top, descriptor);
  note_idle_keys(reading);
}

}  // namespace

std::string one_line(std::string_view text) {
  std::string line;
  for (const char c : trim(text)) {
    const bool is_space = c == ' ' || c == '\t' || c == '\n';
    if (!is_space || !line.ends_with(' ')) line += is_space ? ' ' : c;
  }
  return printable(line);
}

std::optional<Location> Descriptor::entry_of(const Routine& step) const {
  const std::optional<Number> address = step.address();
  if (!address || *address < 0 || *address > 0xFFFF) return std::nullopt;
  const std::optional<Number> bank = step.bank ? step.bank->constant() : std::nullopt;
  return bank ? hardware.space.in_bank(*address, *bank) : resting.at(*address);
}

Location Descriptor::in_arena(std::uint16_t address) const {
  const std::optional<Location> banked =
      arena.in_bank ? hardware.space.beside({&*arena.in_bank, 1}, address) : std::nullopt;
  return banked.value_or(resting.at(address));
}

PropertySet watched_properties(const Descriptor& descriptor) {
  PropertySet watched{Property::crash, Property::termination, Property::stack, Property::uninitialised_read};
  const std::span<const Banks> memories = descriptor.hardware.space.memories();
  const bool has_rom = !descriptor.memory.rom.empty() ||
                       std::any_of(memories.begin(), memories.end(),
                                   [](const Banks& banks) { return banks.kind == Banks::Kind::rom; });
  watched.add_if(has_rom || descriptor.memory.writable, Property::stray_write);
  watched.add_if(!descriptor.invariants.empty(), Property::assertion);
  watched.add_if(descriptor.interrupt.has_value(), Property::interrupt);
  const auto add = [&watched](const Procedure& procedure) {
    watched.add_if(!procedure.keeps.empty() || procedure.keeps_banks, Property::kept_register);
    watched.add_if(!procedure.ensures.empty() || !procedure.ensures_failed.empty(), Property::assertion);
    watched.add_if(procedure.max_cycles.has_value(), Property::cycles);
  };
  add(descriptor.init);
  std::for_each(descriptor.procedures.begin(), descriptor.procedures.end(), add);
  return watched - descriptor.spec.skipped;
}

Descriptor read_descriptor(const std::string& path, const FileSource& files) {
  Descriptor descriptor{.file = path};
  try {
    read_document(parse_document(path, files(path, kDescriptorLimit)), files, descriptor);
  } catch (const Mistake& mistake) {
    throw InputError(path, mistake.line, mistake.cause);
  }
  return descriptor;
}

}  // namespace listcheck::detail
