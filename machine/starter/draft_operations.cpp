#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "machine/starter/draft.hpp"
#include "support/text.hpp"

namespace listcheck::detail::starter {
namespace {

using namespace meaning;

constexpr std::string_view kVariableNames[] = {"list", "from", "node", "at", "key", "value"};

std::string toml_key(const std::string& key) { return key.ends_with(']') ? toml_string(key) : key; }

// What goes into one call, as keys and their TOML values.
class CallWriter {
 public:
  CallWriter(const Draft& draft, const BoundRoutine& routine) : draft_(draft), routine_(routine) {
    const auto found = draft.findings.prototypes.of.find(routine.routine);
    if (found != draft.findings.prototypes.of.end()) prototype_ = found->second;
  }

  std::vector<std::pair<std::string, std::string>> keys() const {
    std::vector<std::pair<std::string, std::string>> keys{{"call", toml_string(routine_.routine->label)}};
    std::vector<std::string> arguments;
    for (const Port& port : prototype_)
      arguments.push_back(toml_string((port.high ? "u16 " : "u8 ") + argument_at(port)));
    if (!arguments.empty()) keys.emplace_back("args", toml_list(arguments));
    if (const std::vector<std::string> set = settings(); !set.empty())
      keys.emplace_back("set", "{ " + join(set, ", ") + " }");
    if (routine_.routine->is_init() && !routine_.binding.inputs.empty() && !is_pool())
      keys.emplace_back("each", "\"list\"");
    return keys;
  }

 private:
  bool is_pool() const { return draft_.findings.model == ModelKind::pool; }

  std::string expression_of(const Input& input) const {
    if (input.variable == Variable::list && is_pool()) return draft_.spell.handle(input.numbering.first);
    const bool is_node = input.variable == Variable::node || input.variable == Variable::at;
    return draft_.spell.renumbered(
        draft_.survey.built_in(kVariableNames[static_cast<std::size_t>(input.variable)]),
        is_node ? draft_.findings.structure->handles : Numbering{}, input.numbering);
  }

  std::string argument_at(const Port& port) const {
    for (const Input& input : routine_.binding.inputs) {
      if (input.port.low == port.low) return expression_of(input);
    }
    unsigned number = 0;
    for (const Setting& constant : routine_.binding.constants)
      number |= constant.place == port.low    ? constant.byte
                : constant.place == port.high ? constant.byte << 8
                                              : 0;
    return std::to_string(number);
  }

  bool is_argument(Place place) const {
    return std::any_of(prototype_.begin(), prototype_.end(),
                       [&](const Port& port) { return port.has(place); });
  }

  std::vector<std::string> settings() const {
    const Speller& spell = draft_.spell;
    std::vector<std::string> set;
    const auto add = [&](const std::string& place, const std::string& value) {
      set.push_back(toml_key(place) + " = " + value);
    };
    for (const Input& input : routine_.binding.inputs) {
      if (is_argument(input.port.low)) continue;
      const std::string expression = expression_of(input), whole = spell.whole(input.port);
      if (!whole.empty()) {
        add(whole, toml_string(expression));
      } else {
        add(spell.place(input.port.low), toml_string(operand(expression) + " & $FF"));
        add(spell.place(*input.port.high), toml_string(operand(expression) + " >> 8"));
      }
    }
    for (const Setting& constant : routine_.binding.constants) {
      if (!is_argument(constant.place) && constant.place.kind != Place::Kind::stack)
        add(spell.place(constant.place), std::to_string(constant.byte));
    }
    if (const Routine& routine = *routine_.routine; routine.entry.bank && draft_.survey.bank_copy())
      add(fmt::format("byte[{}]", kBankCopy), toml_string("bank(" + routine.label + ")"));
    const auto& structure = draft_.findings.structure;
    if (!routine_.routine->is_init() && structure->value && structure->value_source == ValueSource::caller &&
        built_in_of(structure->model, routine_.meaning).growth == Growth::allocates)
      add(draft_.node_field(*structure->value, kValue), toml_string(draft_.survey.built_in("value")));
    return set;
  }

  const Draft& draft_;
  const BoundRoutine& routine_;
  Prototype prototype_;
};

class ReplyWriter {
 public:
  ReplyWriter(Draft& draft, const BoundRoutine& routine, const Reply& reply)
      : draft_(draft),
        sheet_(draft.sheet),
        structure_(*draft.findings.structure),
        routine_(routine),
        reply_(reply) {}

  void write() {
    if (draft_.findings.is_c) {
      returned_ = reply_.result   ? reply_.result->port
                  : reply_.value  ? reply_.value
                  : reply_.failed ? std::optional(reply_.failed->port)
                                  : std::nullopt;
    }
    if (returned_) sheet_.put_text("returns", returned_->high ? "u16" : "u8");
    write_result();
    if (reply_.is_failed_doubtful) {
      sheet_.ask("failed", "true when it has nothing to give: " + reply_.failed_note);
    } else if (reply_.failed) {
      sheet_.put_text("failed", spell(*reply_.failed), reply_.failed_note);
    } else if (!reply_.failed_note.empty()) {
      sheet_.comment("No 'failed': " + reply_.failed_note + ".");
    }
    if (reply_.also_failed && draft_.has_habits)
      sheet_.put_text("ensures_failed", spell(*reply_.also_failed), "it always did");
    write_value();
  }

 private:
  std::string read(const Port& port) const {
    return port == returned_ ? draft_.survey.built_in("returned") : draft_.spell.port(port);
  }

  std::string spell(const Test& test) const {
    constexpr std::string_view kFlags[] = {"carry", "zero", "negative"};
    if (test.kind == Test::Kind::equals)
      return operand(read(test.port)) + " == " + draft_.spell.handle(static_cast<int>(test.value), kNull);
    return (test.value == 0 ? "!" : "") + draft_.survey.built_in(kFlags[static_cast<std::size_t>(test.kind)]);
  }

  void write_result() {
    const std::string result =
        reply_.result
            ? draft_.spell.renumbered(read(reply_.result->port), reply_.result->numbering, structure_.handles)
            : "";
    if (!reply_.is_result_doubtful) {
      if (reply_.result) sheet_.put_text("result", result, "the node, " + reply_.result_note);
    } else if (reply_.result) {
      sheet_.ask_whether("result", result, "the node " + reply_.result_note);
    } else {
      sheet_.ask("result", "where it leaves the node: " + reply_.result_note);
    }
  }

  void write_value() {
    const std::string end = routine_.meaning == "pop_front" ? draft_.head() : draft_.tail();
    if (!reply_.value || end.empty() || (reply_.result && !draft_.has_habits)) return;
    const std::string condition = fmt::format("{} == old({})", operand(read(*reply_.value)),
                                              draft_.node_field(*structure_.value, kValue, end));
    if (!reply_.is_value_doubtful) return sheet_.put_text("ensures", condition, reply_.value_note);
    if (!reply_.result) sheet_.ask_whether("ensures", condition, "a test of " + reply_.value_note);
  }

  Draft& draft_;
  Sheet& sheet_;
  const Structure& structure_;
  const BoundRoutine& routine_;
  const Reply& reply_;
  std::optional<Port> returned_;
};

void write_call(Draft& draft, const BoundRoutine& routine) {
  if (!routine.is_known()) {
    draft.sheet.put_text("call", routine.routine->label);
    return draft.sheet.ask(draft.findings.is_c ? "args" : "set", routine.doubt);
  }
  const bool is_sound = routine.rate == 1 || routine.routine->is_init();
  for (const auto& [key, value] : CallWriter(draft, routine).keys()) {
    draft.sheet.put(key, value,
                    key != "call" || is_sound ? ""
                                              : fmt::format("it behaved in {}% of the first trials",
                                                            static_cast<int>(routine.rate * 100)));
  }
}

void write_init(Draft& draft) {
  const std::vector<BoundRoutine>& inits = draft.findings.inits;
  draft.sheet.table("ops.init");
  if (inits.empty() && !draft.findings.structure)
    draft.sheet.ask("call", "the routine that empties the structure; --op init=LABEL names it");
  if (inits.size() == 1) write_call(draft, inits[0]);
  if (inits.size() <= 1) return;
  std::vector<std::string> steps;
  for (const BoundRoutine& routine : inits) {
    if (!routine.is_known()) return draft.sheet.ask("steps", routine.routine->label + ": " + routine.doubt);
    std::vector<std::string> keys;
    for (const auto& [key, value] : CallWriter(draft, routine).keys()) keys.push_back(key + " = " + value);
    steps.push_back("{ " + join(keys, ", ") + " }");
  }
  draft.sheet.put("steps", toml_list(steps));
}

void write_requires(Draft& draft, const BoundRoutine& routine) {
  const Structure& structure = *draft.findings.structure;
  const bool stores = built_in_of(structure.model, routine.meaning).growth == Growth::allocates ||
                      routine.meaning == "set_value";
  if (!stores || !structure.free_value) return;
  draft.sheet.put_text(
      "requires",
      draft.survey.built_in("value") + " != " + draft.spell.number(*structure.free_value, kFree | kNull),
      "that value marks a node as free");
}

}  // namespace

void write_operations(Draft& draft) {
  const Findings& findings = draft.findings;
  Sheet& sheet = draft.sheet;
  write_init(draft);
  std::map<std::string_view, int> times;
  for (std::size_t at = 0; at < findings.routines.size(); ++at) {
    const BoundRoutine& routine = findings.routines[at];
    if (is_rejected(findings, routine)) continue;
    const int count = ++times[routine.meaning];
    sheet.table(count == 1 ? fmt::format("ops.{}", routine.meaning)
                           : fmt::format("ops.{}_{}", routine.meaning, count));
    if (routine.routine->meanings.size() > 1 && !routine.is_known()) {
      std::vector<std::string> choices;
      for (const std::string_view meaning : routine.routine->meanings)
        choices.push_back(toml_string(meaning));
      sheet.ask("does", "one of " + join(choices, ", "));
    } else if (count != 1) {
      sheet.put_text("does", routine.meaning);
    }
    write_call(draft, routine);
    if (!routine.is_known()) continue;
    write_requires(draft, routine);
    ReplyWriter(draft, routine, findings.replies[at]).write();
  }
  const auto inserts = [&](const BoundRoutine& each) {
    return built_in_of(findings.model, each.meaning).growth == Growth::allocates;
  };
  if (std::none_of(findings.routines.begin(), findings.routines.end(), inserts)) {
    const std::string_view name = findings.model == ModelKind::pool  ? "alloc"
                                  : findings.model == ModelKind::map ? "insert"
                                                                     : "push_back";
    sheet.table(fmt::format("ops.{}", name));
    sheet.ask("call", fmt::format("a routine that adds a node; --op {}=LABEL names it", name));
  }
}

bool is_rejected(const Findings& findings, const BoundRoutine& routine) {
  return findings.structure && routine.routine->is_suggested && !routine.is_known() && routine.rate < 0.25 &&
         routine.routine != findings.structure->inserter.routine;
}

}  // namespace listcheck::detail::starter
