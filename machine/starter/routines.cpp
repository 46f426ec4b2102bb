#include "machine/starter/routines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "machine/descriptor/descriptor.hpp"
#include "support/errors.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail::starter {
namespace {

using namespace meaning;

constexpr ModelKind kModels[] = {ModelKind::lists, ModelKind::pool, ModelKind::map};

bool is_described(const BuiltIn& built_in) {
  return built_in.gives != Gives::nodes && built_in.name != "destroy" && built_in.name != "nothing";
}

// The name as the table has it, which outlives the options. Empty if the model has no such operation.
std::string_view meaning_in(ModelKind model, const std::string& operation) {
  const std::string word = lower_case(operation);
  if (word == "init") return "init";
  const std::uint32_t row = row_of(model, word);
  return row != kOwnRow && is_described(kBuiltIns[row]) ? kBuiltIns[row].name : "";
}

[[noreturn]] void refuse_operations(std::span<const NamedOperation> operations) {
  std::vector<std::string> known{"init"}, given;
  for (const BuiltIn& each : kBuiltIns) {
    const bool is_new = std::count(known.begin(), known.end(), each.name) == 0;
    if (is_described(each) && is_new && std::count(std::begin(kModels), std::end(kModels), each.model) != 0)
      known.emplace_back(each.name);
  }
  for (const NamedOperation& each : operations) {
    given.push_back(lower_case(each.operation));
    if (std::count(known.begin(), known.end(), given.back()) != 0) continue;
    throw InputError(fmt::format("--op: init knows no operation {} (it knows {}){}",
                                 in_quotes(each.operation), join(known, ", "),
                                 did_you_mean(given.back(), known)));
  }
  throw InputError("--op: no one model has all of " + join(given, ", ") +
                   "; alloc and free are a pool's, and lists have push_front, push_back and remove");
}

Entry entry_of(const Survey& survey, const Name& name) {
  const Lookup label = survey.machine && !name.text.empty() ? survey.table.find(name.text) : Lookup{};
  const bool is_banked =
      label && label.symbol != nullptr && survey.machine->hardware.space.switched_at(name.value) != nullptr;
  return {name.value, is_banked ? label.symbol->bank : std::nullopt};
}

Routine named_routine(const Survey& survey, const NamedOperation& named, ModelKind model) {
  const Lookup label = survey.table.find(named.routine);
  const std::optional<std::uint64_t> number = parse_number(named.routine);
  const std::string flag = "--op " + printable(named.operation) + ": ";
  if (!label && !number) throw InputError(flag + survey.table.explain(named.routine));
  const std::uint64_t address = label ? label.value & 0xFFFF : *number;
  if (address >= kAddresses || (survey.image && !survey.likely_at && !survey.code.loaded[address]))
    throw InputError(flag +
                     fmt::format("{} is at ${:04X}, outside the image", in_quotes(named.routine), address));
  const Name name{.text = label ? named.routine : "", .value = static_cast<Address>(address)};
  return {survey.spell(name), entry_of(survey, name), {meaning_in(model, named.operation)}};
}

std::string_view list_operation(const Name& name) {
  const auto by_end = [&](const char* front, const char* back, const char* either) {
    return name.has(kFront) ? front : name.has(kBack) ? back : either;
  };
  if (name.has(kAdd)) {
    if (name.has(kBefore | kAfter)) return name.has(kBefore) ? "insert_before" : "insert_after";
    return name.has(kSorted) ? "insert_sorted" : by_end("push_front", "push_back", "add");
  }
  if (name.has(kPop)) return by_end("pop_front", "pop_back", "pop");
  if (name.has(kRemove)) return by_end("pop_front", "pop_back", "remove");
  // A game moves its objects across the screen far more often than between lists.
  if (name.has(kMove) && (!name.has(kVague) || name.has(kFront | kBack)))
    return by_end("move_front", "move_back", "move");
  return name.has(kSplice)                      ? "splice"
         : name.has(kClear)                     ? "clear"
         : name.has(kFind) && !name.has(kVague) ? "find"
                                                : "";
}

std::string_view operation_of(const Name& name, ModelKind model) {
  if (name.use != Name::Use::routine) return {};
  if (name.has(kInit)) return "init";
  // `add_free` and `pop_free` keep the free list for the other routines.
  if (name.has(kFree) && name.has(kVerbs & ~kRemove)) return {};
  if (model == ModelKind::lists) return list_operation(name);
  if (model == ModelKind::pool)
    return name.has(kAdd | kPop | kFind) ? "alloc" : name.has(kRemove) ? "free" : "";
  return name.has(kAdd)      ? "insert"
         : name.has(kRemove) ? "remove"
         : name.has(kFind)   ? "find"
         : name.has(kClear)  ? "clear"
                             : "";
}

// Beside routines that say what they do, `alloc`, `free` and `take` are usually their helpers.
auto demerit(const Name& name) {
  return std::tuple(!name.in_family, name.has(kVague), name.has(kAllocate | kFree), name.subjects.size());
}

std::vector<std::string_view> operations_for(std::string_view operation) {
  if (operation == "add") return {"push_front", "push_back", "insert_sorted"};
  if (operation == "pop") return {"pop_front", "pop_back"};
  if (operation == "move") return {"move_front", "move_back"};
  return {operation};
}

std::vector<Suggestion> suggestions_for(const Survey& survey, ModelKind model, bool of_family = true) {
  constexpr std::size_t kMostInits = 3;
  // A routine outside the family counts if it lies among the family's and is named after a variable, as
  // `task_unlink` is after `tasks`.
  std::set<std::string_view> variables;
  for (const Name& name : survey.names) {
    if (name.use == Name::Use::variable) variables.insert(name.subjects.begin(), name.subjects.end());
  }
  std::uint16_t low = 0xFFFF, high = 0;
  for (const Name& name : survey.names) {
    if (!name.in_family || operation_of(name, model).empty()) continue;
    low = std::min(low, name.value);
    high = std::max(high, name.value);
  }
  const auto is_near = [&](const Name& name) {
    return name.value > low && name.value < high && !name.has(kVague) &&
           variables.contains(name.subjects.front());
  };
  std::map<std::string_view, std::vector<const Name*>> candidates;
  for (const Name& name : survey.names) {
    const std::string_view operation = operation_of(name, model);
    if (!operation.empty() && (!of_family || name.in_family || is_near(name)))
      candidates[operation].push_back(&name);
  }
  Suggestion others{model};
  for (auto& [operation, names] : candidates) {
    std::stable_sort(names.begin(), names.end(), [](auto a, auto b) { return demerit(*a) < demerit(*b); });
    if (operation != "init")
      others.routines.push_back(
          {survey.spell(*names[0]), entry_of(survey, *names[0]), operations_for(operation), true});
  }
  std::sort(others.routines.begin(), others.routines.end(), [&](const Routine& a, const Routine& b) {
    return std::pair(a.meanings.size(), row_of(model, a.meanings[0])) <
           std::pair(b.meanings.size(), row_of(model, b.meanings[0]));
  });
  std::vector<Suggestion> suggestions;
  for (const Name* init : candidates["init"]) {
    if (suggestions.size() == kMostInits) break;
    std::vector<Routine>& routines = suggestions.emplace_back(others).routines;
    routines.insert(routines.begin(), {survey.spell(*init), entry_of(survey, *init), {"init"}, true});
  }
  return suggestions.empty() ? std::vector{others} : suggestions;
}

}  // namespace

Suggestion named_routines(const Survey& survey, std::span<const NamedOperation> operations) {
  const auto model = std::find_if(std::begin(kModels), std::end(kModels), [&](ModelKind each) {
    return std::none_of(operations.begin(), operations.end(), [&](const NamedOperation& named) {
      return meaning_in(each, named.operation).empty();
    });
  });
  if (model == std::end(kModels)) refuse_operations(operations);
  Suggestion named{*model};
  for (const NamedOperation& each : operations) named.routines.push_back(named_routine(survey, each, *model));
  return named;
}

std::vector<Suggestion> suggested_routines(const Survey& survey) {
  Meanings family = 0;
  for (const Name& name : survey.names) family |= name.in_family ? name.meanings : 0;
  if ((family & kMap) != 0 || ((family & kKey) != 0 && (family & kFind) != 0))
    return {suggestions_for(survey, ModelKind::map).front()};
  std::vector<Suggestion> all = suggestions_for(survey, ModelKind::lists);
  for (Suggestion& each : suggestions_for(survey, ModelKind::pool)) all.push_back(std::move(each));
  // The routines of one structure need not share a word.
  const auto is_stranger = [](const Name& name) {
    return !name.in_family && !operation_of(name, ModelKind::lists).empty();
  };
  if (std::none_of(survey.names.begin(), survey.names.end(), is_stranger)) return all;
  for (Suggestion& each : suggestions_for(survey, ModelKind::lists, false)) all.push_back(std::move(each));
  return all;
}

}  // namespace listcheck::detail::starter
