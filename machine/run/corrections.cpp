// The slips that a descriptor may hold: a wrong register, or a field at a wrong address.
#include <fmt/core.h>

#include <map>
#include <set>
#include <utility>

#include <listcheck/detail/built_ins.hpp>

#include "machine/run/emulated_subject.hpp"
#include "machine/run/listing.hpp"
#include "props/names.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// As far as another member of the same record is likely to lie.
constexpr int kNearBytes = 16;

struct ProcedureEdit {
  std::string words;
  std::function<bool(Procedure&)> apply;  // says whether the procedure had the slip
};
using ProcedureEdits = std::vector<ProcedureEdit>;

bool is_same(const Register& left, const Register& right) { return left.name == right.name; }

std::vector<Register> data_registers(Cpu cpu) {
  std::vector<Register> registers;
  for (const Register& each : registers_of(cpu)) {
    if (!each.yields && !each.is_flag()) registers.push_back(each);
  }
  return registers;
}

Assignment* input_of(Procedure& procedure, std::uint32_t variable) {
  for (Routine& step : procedure.steps) {
    for (Assignment& input : step.inputs) {
      if (input.value.uses(variable)) return &input;
    }
  }
  return nullptr;
}

// Whatever went in `to` goes where the variable went.
bool move_input(Procedure& procedure, std::uint32_t variable, Register from, Register to) {
  const Assignment* moved = input_of(procedure, variable);
  if (moved == nullptr || moved->target != Assignment::Target::reg || !is_same(moved->reg, from))
    return false;
  for (Routine& step : procedure.steps) {
    for (Assignment& input : step.inputs) {
      if (input.target != Assignment::Target::reg) continue;
      input.reg = is_same(input.reg, from) ? to : is_same(input.reg, to) ? from : input.reg;
    }
  }
  return true;
}

void add_input_edits(ProcedureEdits& edits, Procedure procedure, const Operation& operation, Cpu cpu) {
  for (const Variable each : operation.variables) {
    if (each >= Variable::own) continue;
    const auto variable = static_cast<std::uint32_t>(each);
    const std::string_view name = slot::name_of(variable, kBuiltIns[operation.row].model);
    const Assignment* input = input_of(procedure, variable);
    for (const Register& to : data_registers(cpu)) {
      if (input == nullptr) {
        edits.push_back({fmt::format("'{}' is passed in {}", name, to.name), [=](Procedure& edited) {
                           if (edited.steps.empty() || input_of(edited, variable) != nullptr) return false;
                           edited.steps.front().inputs.push_back(
                               {.reg = to, .value = Expression(Leaf::variable(variable))});
                           return true;
                         }});
      } else if (input->target == Assignment::Target::reg && !is_same(input->reg, to)) {
        edits.push_back(
            {fmt::format("'{}' is passed in {}, and not in {}", name, to.name, input->reg.name),
             [=, from = input->reg](Procedure& edited) { return move_input(edited, variable, from, to); }});
      }
    }
    for (std::uint32_t other = 0; input != nullptr && other < variable; ++other) {
      edits.push_back({fmt::format("'{}' and '{}' change places",
                                   slot::name_of(other, kBuiltIns[operation.row].model), name),
                       [=](Procedure& edited) {
                         Assignment* first = input_of(edited, other);
                         Assignment* second = input_of(edited, variable);
                         if (first == nullptr || second == nullptr) return false;
                         std::swap(first->value, second->value);
                         return true;
                       }});
    }
  }
}

// Says whether it had a `failed`.
bool replace_failed(Procedure& procedure, Register tested, Number failure) {
  bool had_one = procedure.failed.has_value();
  for (Routine& step : procedure.steps) had_one |= std::exchange(step.failed, std::nullopt).has_value();
  procedure.failed = Expression(
      {{Operator::leaf, tested.leaf()}, {Operator::leaf, Leaf::constant(failure)}, {Operator::equal}});
  return had_one;
}

void add_answer_edits(ProcedureEdits& edits, Cpu cpu, Number null) {
  for (const Register& each : data_registers(cpu)) {
    const auto replace_result = [=](Procedure& edited) {
      return std::exchange(edited.result, Expression(each.leaf())).has_value();
    };
    edits.push_back({fmt::format("'result' is {}", each.name), replace_result});
    edits.push_back(
        {fmt::format("'result' is {0}, and 'failed' is {0} == {1}", each.name, null),
         [=](Procedure& edited) { return replace_result(edited) && replace_failed(edited, each, null); }});
  }
  for (const Register& flag : registers_of(cpu)) {
    if (!flag.is_flag()) continue;
    for (const Number failure : {1, 0}) {
      edits.push_back({fmt::format("'failed' is {}{}", failure == 1 ? "" : "!", flag.name),
                       [=](Procedure& edited) { return replace_failed(edited, flag, failure); }});
    }
  }
}

void poke(Memory& memory, Physical address, std::uint8_t byte) {
  memory.set_flags(address, Memory::kByte, false);
  memory.set_flags(address, byte, true);
}

Location displaced(const Memory& memory, Location from, int distance) {
  const auto address = static_cast<std::uint16_t>(from.address() + distance);
  return memory.space().beside({&from, 1}, address).value_or(memory.at(address));
}

// As if every address in the field's expression were `distance` higher.
Word read_displaced(Fields& fields, Memory& memory, Field field, std::uint32_t index, int distance) {
  struct Byte {
    Physical address;
    std::uint8_t own, displaced;
  };
  std::vector<Byte> bytes;
  for (const Location address : fields.addresses(memory, field, index))
    bytes.push_back({address, memory.byte(address), memory.byte(displaced(memory, address, distance))});
  for (const Byte& byte : bytes) poke(memory, byte.address, byte.displaced);
  const Word word = fields.read(memory, field, index);
  for (const Byte& byte : bytes) poke(memory, byte.address, byte.own);
  return word;
}

}  // namespace

std::vector<Correction> EmulatedSubject::corrections_of_operation(std::uint32_t operation) {
  ProcedureEdits edits;
  add_input_edits(edits, descriptor_.procedures[operation], spec_.operations[operation], descriptor_.cpu);
  add_answer_edits(edits, descriptor_.cpu, from_word(handles_.nulls.front()));

  std::vector<Correction> corrections;
  const auto add = [&](const ProcedureEdit& edit, std::map<std::uint32_t, Procedure> edited) {
    std::vector<std::string> names;
    for (const auto& each : edited) names.push_back(spec_.operations[each.first].name);
    corrections.push_back({.words = fmt::format("{} for {}", edit.words, join(names, ", ")),
                           .apply = [this, edited = std::move(edited)](const Call& call) {
                             const auto found = edited.find(call.operation);
                             if (found == edited.end()) return apply(call);
                             set_variables(call);
                             const Outcome outcome = machine_.perform(found->second, call.noise);
                             said_failed_ = outcome.failed;
                             return outcome;
                           }});
  };
  for (const ProcedureEdit& edit : edits) {
    std::map<std::uint32_t, Procedure> edited;
    for (std::uint32_t index = 0; index < descriptor_.procedures.size(); ++index) {
      if (Procedure procedure = descriptor_.procedures[index]; edit.apply(procedure))
        edited.emplace(index, std::move(procedure));
    }
    if (!edited.contains(operation)) continue;
    add(edit, {*edited.find(operation)});
    // A slip is often copied from one operation to the next.
    if (edited.size() > 1) add(edit, std::move(edited));
  }
  return corrections;
}

std::vector<Correction> EmulatedSubject::corrections_of_field(Field field, std::uint32_t index) {
  Memory& memory = machine_.memory();
  const std::vector<Location> own = fields_.addresses(memory, field, index);
  if (own.empty() || descriptor_.field(field)->value.follows_pointer()) return {};

  // Where init is already wrong, only an allocation shows which addresses the code uses.
  const std::vector<Operation>& operations = spec_.operations;
  for (std::uint32_t each = 0; each < operations.size(); ++each) {
    const Operation& operation = operations[each];
    if (operation.allocates() && !operation.names_node()) {
      Call call{.operation = each};
      call[Variable::node] = handles_.nodes.front();
      apply(call);
    }
  }
  std::set<int> distances;
  for (int distance = -kNearBytes; distance <= kNearBytes; ++distance) distances.insert(distance);
  for (const Location base : {own.front(), fields_.addresses(memory, field, 0).front()}) {
    for (const std::span<const Physical> written : {memory.log(), memory.journal()}) {
      for (const Physical cell : written) {
        // In its own bank, or in memory that is not switched.
        const std::int64_t within = cell - base;
        const int distance =
            std::abs(within) < Number{kAddresses} && displaced(memory, base, within).cell() == cell
                ? within
                : memory.space().locate(cell).address() - base.address();
        if (!memory.has(cell, Memory::kWatched) && displaced(memory, base, distance).cell() == cell)
          distances.insert(distance);
      }
    }
  }
  distances.erase(0);

  std::vector<Correction> corrections;
  for (const int distance : distances) {
    corrections.push_back(
        {.words = fmt::format("'{}' is read {} {}, at {} and not {}", name_of(field),
                              counted(std::abs(distance), "byte"), distance > 0 ? "higher" : "lower",
                              place_name(descriptor_, displaced(memory, own.front(), distance)),
                              place_name(descriptor_, own.front())),
         .read = [=, this](Field wanted, std::uint32_t cell) {
           return wanted == field ? read_displaced(fields_, machine_.memory(), field, cell, distance)
                                  : read(wanted, cell);
         }});
  }
  return corrections;
}

}  // namespace listcheck::detail
