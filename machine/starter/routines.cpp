#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "machine/starter/proposal.hpp"
#include "machine/symbols/words.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

using namespace meaning;

struct OperationForm {
  std::string_view name;
  std::string_view variables;  // besides the list
  bool gives_node = false;
  std::string_view choices;  // for `does`, where the name is no operation
};

// In the order of the descriptor.
constexpr OperationForm kForms[] = {
    {"init", ""},
    {"alloc", "", true},
    {"insert", "key value", true},
    {"add", "value", true, "\"push_front\", \"push_back\" or \"insert_sorted\""},
    {"push_front", "value", true},
    {"push_back", "value", true},
    {"insert_sorted", "value", true},
    {"insert_before", "at value", true},
    {"insert_after", "at value", true},
    {"free", "node"},
    {"remove", "node"},
    {"pop", "", true, "\"pop_front\" or \"pop_back\""},
    {"pop_front", "", true},
    {"pop_back", "", true},
    {"move", "node from", false, "\"move_front\" or \"move_back\""},
    {"move_front", "node from"},
    {"move_back", "node from"},
    {"splice", "from"},
    {"find", "value", true},
    {"clear", ""},
};

const OperationForm& form_of(std::string_view operation) {
  return *std::find_if(std::begin(kForms), std::end(kForms),
                       [&](const OperationForm& form) { return form.name == operation; });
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
  switch (model) {
    case ModelKind::pool: return name.has(kAdd | kPop | kFind) ? "alloc" : name.has(kRemove) ? "free" : "";
    case ModelKind::map:
      return name.has(kAdd)      ? "insert"
             : name.has(kRemove) ? "remove"
             : name.has(kFind)   ? "find"
             : name.has(kClear)  ? "clear"
                                 : "";
    default: break;
  }
  return list_operation(name);
}

// Beside routines that say what they do, `alloc`, `free` and `take` are usually their helpers.
auto demerit(const Name& name) {
  return std::tuple(!name.in_family, name.has(kVague), name.has(kAllocate | kFree), name.subjects.size());
}

class OperationWriter {
 public:
  OperationWriter(const Survey& survey, ModelKind model, LayoutFacts layout, bool is_c, Sheet& sheet)
      : survey_(survey), model_(model), layout_(layout), is_c_(is_c), sheet_(sheet) {}

  void write(const OperationForm& form, const Name* routine) {
    sheet_.table("ops." + std::string(form.name));
    if (!form.choices.empty()) sheet_.ask("does", form.choices);
    if (routine == nullptr) {
      sheet_.ask("call", form.name == "init" ? "the routine that empties the structure"
                                             : "the routine's label or address");
    } else {
      sheet_.put_text("call", survey_.spell(*routine));
    }
    const std::vector<std::string> variables = variables_of(form);
    if (is_c_) {
      write_c_call(form, variables);
    } else {
      write_assembly_call(form, variables);
    }
  }

 private:
  std::vector<std::string> variables_of(const OperationForm& form) const {
    std::vector<std::string> variables;
    if (form.name == "init") return variables;
    if (model_ == ModelKind::map && (form.name == "find" || form.name == "remove")) return {"key"};
    if (model_ == ModelKind::lists && layout_.has_several_lists) variables.emplace_back("list");
    for (std::string_view rest = form.variables; !rest.empty();) {
      const std::string_view variable = take_word(rest);
      if (variable != "from" || form.name == "splice") variables.emplace_back(variable);
    }
    return variables;
  }

  bool is_wide(const std::string& variable) const {
    return layout_.has_pointers && (variable == "node" || variable == "at");
  }

  void write_c_call(const OperationForm& form, const std::vector<std::string>& variables) {
    std::vector<std::string> args;
    for (const std::string& variable : variables) {
      args.push_back(toml_string((is_wide(variable) ? "u16 " : "u8 ") + survey_.built_in(variable)));
    }
    if (!args.empty())
      sheet_.ask("args", fmt::format("in the prototype's order, such as [{}]", join(args, ", ")));
    if (!form.gives_node) return;
    sheet_.ask("returns", "\"u8\" or \"u16\"; for void, delete this line and the next two");
    sheet_.put_text("result", survey_.built_in("returned"));
    sheet_.ask("failed", fmt::format("true when it {}, such as \"returned == 0\"", failure_of(form)));
  }

  void write_assembly_call(const OperationForm& form, const std::vector<std::string>& variables) {
    const bool is_mos = is_6502(survey_.likely_cpu);
    std::string_view narrow = is_mos ? "x y" : "c b", wide = is_mos ? "\"word[ptr]\"" : "hl de";
    std::vector<std::string> places;
    for (const std::string& variable : variables) {
      places.push_back(fmt::format("{} = \"{}\"",
                                   variable == "value" ? "a" : take_word(is_wide(variable) ? wide : narrow),
                                   survey_.built_in(variable)));
    }
    if (!places.empty())
      sheet_.ask("set", fmt::format("where its arguments go, such as {{ {} }}", join(places, ", ")));
    if (!form.gives_node) return;
    sheet_.ask("result", fmt::format("where it leaves the node, such as \"{}\"; or delete the line",
                                     !layout_.has_pointers ? "a"
                                     : is_mos              ? "word[ptr]"
                                                           : "hl"));
    sheet_.ask("failed", fmt::format("true when it {}, such as \"carry\"", failure_of(form)));
  }

  static std::string_view failure_of(const OperationForm& form) {
    return form.name == "find"            ? "finds nothing"
           : form.name.starts_with("pop") ? "meets an empty list"
                                          : "has no free node";
  }

  const Survey& survey_;
  ModelKind model_;
  LayoutFacts layout_;
  bool is_c_;
  Sheet& sheet_;
};

void comment_on_others(const Survey& survey, const std::vector<ProposedRoutine>& routines, Sheet& sheet) {
  constexpr std::size_t kMostShown = 6;
  std::vector<std::string> others;
  for (const Name& name : survey.names) {
    const auto is_chosen = [&](const ProposedRoutine& routine) { return routine.name->value == name.value; };
    if (name.use != Name::Use::routine || !name.in_family || others.size() == kMostShown) continue;
    if (std::none_of(routines.begin(), routines.end(), is_chosen)) others.push_back(name.text);
  }
  if (others.empty()) return;
  sheet.blank_line();
  sheet.comment("Not described: " + join(others, ", "));
}

}  // namespace

std::vector<ProposedRoutine> choose_routines(const Survey& survey, ModelKind model) {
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
  std::vector<const Name*> best(std::size(kForms));
  for (const Name& name : survey.names) {
    const std::string_view operation = operation_of(name, model);
    if (operation.empty() || !(name.in_family || is_near(name))) continue;
    const Name*& chosen = best[static_cast<std::size_t>(&form_of(operation) - kForms)];
    if (chosen == nullptr || demerit(name) < demerit(*chosen)) chosen = &name;
  }
  const auto has = [&](std::string_view operation) {
    return best[static_cast<std::size_t>(&form_of(operation) - kForms)] != nullptr;
  };
  std::vector<ProposedRoutine> routines;
  for (std::size_t at = 0; at < best.size(); ++at) {
    if (best[at] == nullptr) continue;
    const std::string_view operation = kForms[at].name;
    const bool is_helper =
        (operation == "pop" && best[at]->has(kVague) && (has("pop_front") || has("pop_back"))) ||
        (operation == "add" && best[at]->has(kAllocate) && (has("push_front") || has("push_back")));
    if (!is_helper) routines.push_back({operation, best[at]});
  }
  return routines;
}

void propose_operations(const Survey& survey, ModelKind model, const std::vector<ProposedRoutine>& routines,
                        LayoutFacts layout, bool is_c, Sheet& sheet) {
  OperationWriter writer(survey, model, layout, is_c, sheet);
  const bool has_init = !routines.empty() && routines.front().operation == "init";
  if (!has_init) writer.write(form_of("init"), nullptr);
  bool adds = false;
  for (const ProposedRoutine& routine : routines) {
    writer.write(form_of(routine.operation), routine.name);
    adds |= routine.name->has(kAdd) || routine.operation == "alloc";
  }
  // Nothing can be checked until something adds a node.
  if (!adds)
    writer.write(form_of(model == ModelKind::pool  ? "alloc"
                         : model == ModelKind::map ? "insert"
                                                   : "add"),
                 nullptr);
  comment_on_others(survey, routines, sheet);
}

}  // namespace listcheck::detail
