#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "machine/starter/draft.hpp"
#include "support/text.hpp"

namespace listcheck::detail::starter {
namespace {

using namespace meaning;

constexpr unsigned kMostHeadsCompared = 8;

void write_unknown_layout(Draft& draft) {
  Sheet& sheet = draft.sheet;
  const ModelKind model = draft.findings.model;
  const std::string why = model == ModelKind::map    ? "a map's layout is not looked for"
                          : model == ModelKind::pool ? "no routine handed out three different nodes"
                                                     : "no routine linked three nodes";
  sheet.table("nodes");
  sheet.ask("first", "the lowest handle: an index, or the first node's address");
  sheet.ask("stride", "from one handle to the next: 1, or a node's size");
  sheet.ask("count", "the capacity; " + why);
  if (model == ModelKind::pool) return;
  sheet.ask("null", "the link that ends a list, such as 0 or 0xFF");
  sheet.ask("next", "a node's link, such as \"word[node + 2]\" or \"byte[links + node]\"");
  if (model == ModelKind::map) sheet.ask("key", "a node's key; add key_bits = 16 for a word");
  sheet.table("lists");
  if (model == ModelKind::map) sheet.ask("count", "how many buckets");
  sheet.ask("head", "the first node, such as \"byte[head]\" or \"word[heads + list * 2]\"");
  if (model == ModelKind::map) sheet.ask("bucket", "the list that a key belongs in, such as \"key & 15\"");
}

class LayoutWriter {
 public:
  explicit LayoutWriter(Draft& draft)
      : draft_(draft),
        sheet_(draft.sheet),
        spell_(draft.spell),
        structure_(*draft.findings.structure),
        fields_(draft.findings.fields) {}

  void write() {
    sheet_.table("nodes");
    write_handles();
    if (structure_.is_linked()) write_links();
    if (structure_.value) write_value();
    write_used();
    if (fields_.counter && !counts_free_nodes())
      put("live_count", counted_nodes(true), fields_.counter->field);
    if (structure_.when_full != WhenFull::refuse) {
      sheet_.put_text("when_full", structure_.when_full == WhenFull::drop_front ? "drop-front" : "drop-back",
                      "each insertion into a full pool did");
    }
    if (structure_.model == ModelKind::lists) write_lists();
    write_free();
  }

 private:
  void put(const std::string& key, const std::string& expression, const FoundField& field) {
    if (!field.is_doubtful) return draft_.put(key, expression, field.note);
    sheet_.ask_whether(key, expression, field.note);
  }

  // Unless the structure has a doubt about it.
  void put_known(const std::string& table, const std::string& key, const std::string& expression,
                 std::string_view note = {}) {
    const auto doubt = structure_.doubts.find(table + "." + key);
    if (doubt != structure_.doubts.end()) return sheet_.ask(key, doubt->second);
    if (!expression.empty()) draft_.put(key, expression, note);
  }

  std::string null() const {
    if (structure_.nulls.stride == 0) return spell_.handle(structure_.nulls.first, kNull);
    return spell_.renumbered(draft_.survey.built_in("list"), {}, structure_.nulls);
  }

  void write_handles() {
    const Numbering handles = structure_.handles;
    const bool is_the_callers = structure_.caller_supplies && structure_.is_wide;
    put_known("nodes", "first", spell_.handle(handles.first),
              is_the_callers ? "the routines took nodes from here as they would from anywhere" : "");
    if (handles.stride != 1) draft_.put("stride", spell_.number(handles.stride, kSize, kCapacity | kPool));
    put_known(
        "nodes", "count",
        spell_.number(static_cast<int>(structure_.capacity), kCapacity | kPool | kSeveral, kList | kFront),
        structure_.caller_supplies ? "so many fit before the next label" : "so many were handed out");
  }

  void write_null() {
    draft_.put("null", null(), "an empty list's head");
    const MemoryUse& memory = draft_.findings.memory;
    if (memory.keeps_null_slot && draft_.has_habits)
      sheet_.put("reserved", "[" + toml_string(null()) + "]", "only init wrote its fields");
    if (memory.writing_null_slot.empty()) return;
    const std::string reserved = "[" + toml_string(null()) + "]";
    // Code that saves a branch this way does so throughout.
    if (memory.writing_null_slot.size() == 1 && memory.writing_links.size() > 1 &&
        !draft_.findings.shows_fault) {
      sheet_.ask("reserved",
                 fmt::format("{} alone wrote to null's own fields. If it must not, write {}; or else []",
                             (*memory.writing_null_slot.begin())->label, reserved));
    } else {
      sheet_.comment("Null's own fields were written too. If they must not be, add reserved = " + reserved +
                     ".");
    }
  }

  void write_links() {
    write_null();
    draft_.put("next", draft_.node_field(structure_.next, kNext),
               "led through the nodes in the order of the calls");
    if (fields_.prev) write_prev();
  }

  void write_value() {
    const ValueSource source = structure_.value_source;
    put_known(
        "nodes", "value", draft_.node_field(*structure_.value, kValue),
        source == ValueSource::argument ? "the argument was stored there" : "a search or a sort read it");
    put_known("nodes", "value_bits", structure_.value->high ? "16" : "");
    if (source == ValueSource::subject)
      sheet_.put_text("value_from", "subject", "no argument was stored there");
  }

  void write_prev() {
    const std::string prev = draft_.node_field(fields_.prev->cells, kPrev);
    if (!fields_.has_unkept_first_prev) return put("prev", prev, *fields_.prev);
    const std::string note = "no routine sets a first node's, and none went wrong for that";
    if (structure_.lists > kMostHeadsCompared || structure_.nulls.stride != 0)
      return sheet_.ask("prev", fmt::format("\"{}\", but {}", prev, note));
    std::vector<std::string> tests;
    for (unsigned list = 0; list < structure_.lists; ++list) {
      Cells head{{structure_.root.low.at(list), 0}};
      if (structure_.root.high) head.high = {structure_.root.high->at(list), 0};
      tests.push_back(draft_.survey.built_in("node") + " == " + operand(spell_.variable(head)));
    }
    draft_.put("prev", fmt::format("{} ? {} : {}", join(tests, " || "), null(), prev), note);
  }

  void write_used() {
    if (!fields_.used) return;
    const UsedFlag& flag = *fields_.used;
    std::string used;
    if (flag.is_bitmap) {
      const std::string bit = operand(spell_.renumbered(draft_.survey.built_in("node"), structure_.handles,
                                                        {static_cast<int>(flag.first_bit)}));
      used = fmt::format(fmt::runtime(flag.counts_from_top ? "{} & $80 >> ({} & 7)" : "{} & 1 << ({} & 7)"),
                         spell_.cells(flag.field.cells, bit + " >> 3", {}), bit);
      if (flag.when_free != 0) used = "!(" + used + ")";
    } else {
      used = draft_.node_field(flag.field.cells, kUsed);
      if (flag.mask != 0xFF) used += fmt::format(" & ${:02X}", flag.mask);
      if (flag.when_free != 0) used = operand(used) + " != " + spell_.number(flag.when_free, kFree | kNull);
    }
    put("used", used, flag.field);
  }

  bool counts_free_nodes() const {
    return fields_.free_stack || (fields_.free_list && fields_.counter->step < 0);
  }

  // The live nodes, or else the free ones.
  std::string counted_nodes(bool live) const {
    const Counter& counter = *fields_.counter;
    const int mask = counter.field.cells.high ? 0xFFFF : 0xFF, all = static_cast<int>(structure_.capacity);
    const int step = live ? counter.step : -counter.step;
    const int zero = (counter.when_empty + (live ? 0 : all * counter.step)) & mask;
    const std::string held = spell_.variable(counter.field.cells),
                      origin = operand(spell_.handle(zero, kCapacity));
    std::string moved = step < 0 ? origin + " - " + held : zero == 0 ? held : held + " - " + origin;
    if (zero + all * step < 0 || zero + all * step > mask) moved = fmt::format("({}) & ${:X}", moved, mask);
    return std::abs(step) == 1 ? moved : fmt::format("{} / {}", operand(moved), std::abs(step));
  }

  void write_lists() {
    sheet_.table("lists");
    put_known("lists", "count",
              structure_.lists == 1 ? "" : spell_.number(static_cast<int>(structure_.lists), kList),
              "so many took nodes");
    if (structure_.entries) {
      sheet_.put_text("kind", "array");
      draft_.put("entry", draft_.entry(draft_.survey.built_in("index")),
                 "held the nodes in the order of the calls");
      draft_.put("size", draft_.length());
    } else {
      draft_.put("head", draft_.head());
    }
    if (structure_.root_is_tail) draft_.put("tail", draft_.tail());
    if (fields_.tail) put("tail", draft_.tail(), *fields_.tail);
    if (fields_.size) put("size", draft_.list_field(fields_.size->cells), *fields_.size);
    if (structure_.is_ring) sheet_.put_text("shape", "ring", "the last node linked to the first");
    if (fields_.is_half_ring) sheet_.put_text("shape", "half-ring", "the first node's prev was the last");
    const std::vector<BoundRoutine>& routines = draft_.findings.routines;
    const auto has = [&](std::string_view meaning) {
      return std::any_of(routines.begin(), routines.end(),
                         [&](auto& each) { return each.meaning == meaning && each.is_known(); });
    };
    if (has("insert_sorted") || has("sort"))
      sheet_.put_text("order", structure_.order == Order::ascending ? "ascending" : "descending");
    if (has("insert_sorted"))
      sheet_.put_text("ties", structure_.ties == Ties::after ? "after" : "before",
                      "where a node went among its equals");
  }

  void write_free() {
    sheet_.table("free");
    if (structure_.caller_supplies)
      put_known("free", "kind", "caller", "the routines linked the node that they were given");
    if (const auto& list = fields_.free_list) {
      sheet_.put_text("kind", "list");
      put("head", spell_.variable(list->head.cells), list->head);
      if (list->tail) put("tail", spell_.variable(list->tail->cells), *list->tail);
      if (!structure_.is_linked() || list->next != structure_.next)
        draft_.put("next", draft_.node_field(list->next, kNext));
      if (list->prev && draft_.has_habits)
        put("prev", draft_.node_field(list->prev->cells, kPrev), *list->prev);
      if (!structure_.is_linked() || structure_.nulls != Numbering{static_cast<int>(list->null), 0})
        draft_.put("null", spell_.handle(static_cast<int>(list->null), kNull));
    }
    if (const auto& stack = fields_.free_stack) {
      sheet_.put_text("kind", "stack");
      put("entry", spell_.cells(stack->cells, draft_.survey.built_in("index"), {}), *stack);
    }
    if (fields_.counter && counts_free_nodes()) put("size", counted_nodes(false), fields_.counter->field);
    if (fields_.reuse != Reuse::any && draft_.has_habits)
      sheet_.put_text("reuse", fields_.reuse == Reuse::lifo ? "lifo" : "fifo", "it always was");
  }

  Draft& draft_;
  Sheet& sheet_;
  const Speller& spell_;
  const Structure& structure_;
  const FoundFields& fields_;
};

}  // namespace

std::string Draft::node_field(const Cells& cells, Meanings names, const std::string& node) const {
  return spell.cells(cells, node.empty() ? survey.built_in("node") : node, findings.structure->handles,
                     names);
}

std::string Draft::list_field(const Cells& cells) const {
  return spell.cells(cells, survey.built_in("list"), {});
}

std::string Draft::entry(const std::string& index) const {
  const Entries& entries = *findings.structure->entries;
  return spell.rows(entries.cells, index, survey.built_in("list"), entries.list_step);
}

std::string Draft::length() const {
  const std::string held = list_field(findings.structure->root);
  const unsigned unit = findings.structure->entries->unit;
  return unit == 1 ? held : fmt::format("{} / {}", held, unit);
}

std::string Draft::head() const {
  const Structure& structure = *findings.structure;
  if (structure.entries) return entry("0");
  const std::string root = list_field(structure.root), null = spell.handle(structure.nulls.first, kNull);
  if (!structure.root_is_tail) return root;
  return fmt::format("{} == {} ? {} : {}", operand(root), null, null,
                     node_field(structure.next, kNext, root));
}

std::string Draft::tail() const {
  if (findings.structure->entries) return entry(length() + " - 1");
  if (findings.structure->root_is_tail) return list_field(findings.structure->root);
  return findings.fields.tail ? list_field(findings.fields.tail->cells) : "";
}

void Draft::put(std::string_view key, const std::string& expression, std::string_view note) {
  if (expression.find_first_not_of("0123456789") == std::string::npos)
    return sheet.put(key, expression, note);
  sheet.put_text(key, expression, note);
}

void write_layout(Draft& draft) {
  if (!draft.findings.structure) return write_unknown_layout(draft);
  LayoutWriter(draft).write();
}

}  // namespace listcheck::detail::starter
