// Names what a descriptor says that nothing would check, so that a pass is not taken to cover it.
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "machine/descriptor/reading.hpp"
#include "models/nodeless.hpp"
#include "models/nouns.hpp"
#include "models/operations.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

bool uses_registers(const Expression& expression) {
  for (std::uint32_t each = slot::kFirstRegister; each < slot::kFixed; ++each) {
    if (expression.uses(each)) return true;
  }
  return false;
}

class IdleKeys {
 public:
  explicit IdleKeys(DescriptorReading& reading)
      : top_(reading.top),
        descriptor_(reading.descriptor),
        spec_(reading.descriptor.spec),
        nodes_(top_.find("nodes"), kNodesKeys),
        lists_(top_.find("lists"), kListsKeys) {}

  void note() {
    if (spec_.has_nodes()) {
      note_nodes();
      note_lists();
    } else {
      for (std::string& remark : remarks_on(spec_)) spec_.assumptions.push_back(std::move(remark));
    }
    note_machine();
    note_narrow_fields();
    for (const TomlEntry& entry : members_of(top_.find("ops"))) {
      const auto& all = spec_.operations;
      auto found =
          std::find_if(all.begin(), all.end(), [&](const Operation& each) { return each.name == entry.key; });
      const Table table(&entry, kOperationKeys);
      if (table.find("does") == nullptr) {
        found = std::find_if(all.begin(), all.end(),
                             [&](const Operation& each) { return each.name == lower_case(entry.key); });
      }
      if (found == all.end()) {
        note_returns(table, descriptor_.init);
      } else {
        note_operation(table, *found, descriptor_.procedures[found - all.begin()]);
      }
    }
  }

 private:
  bool has(Field field) const { return spec_.has(field); }

  bool any_operation(auto test) const {
    return std::any_of(spec_.operations.begin(), spec_.operations.end(), test);
  }

  void unused(const TomlEntry* entry, std::string_view why) {
    if (entry == nullptr) return;
    spec_.assumptions.push_back(
        fmt::format("{} on line {} goes unused: {}", in_quotes(entry->key), entry->line, why));
  }

  void note_nodes() {
    const Table free(top_.find("free"), kFreeKeys);
    const bool links_free_nodes = spec_.free == FreeKind::list && free.find("next") == nullptr;
    if (!has(Field::next) && !links_free_nodes)
      unused(nodes_.find("next"), "live nodes are not linked, and it links no [free] list");
    if (!has(Field::prev))
      unused(nodes_.find("prev"), "live nodes are not linked; a free list's own goes in [free]");
    if (!any_operation([](const Operation& operation) { return operation.takes(Variable::value); }))
      unused(nodes_.find("value_bits"), "no operation is given a value");
    if (const TomlEntry* from = nodes_.find("value_from");
        from != nullptr && spec_.value_from_subject && !choose<bool>(*from, {"model", "subject"})) {
      unused(from, "a pool's values are the subject's own");
    }
    if (spec_.skipped.has(Property::ownership)) unused(free.find("reuse"), "ownership is skipped");
  }

  void note_lists() {
    if (!any_operation(follows_order)) {
      for (const char* key : {"order", "ties"})
        unused(lists_.find(key), "no operation does insert_sorted or sort");
    }
    if (!any_operation([](const Operation& operation) { return operation.allocates(); }))
      unused(lists_.find("duplicates"), "no operation inserts");
    if (spec_.links == Links::ring && !has(Field::next) && !has(Field::prev))
      unused(lists_.find("shape"), "neither 'next' nor 'prev' is described");
    if (spec_.links != Links::ring && spec_.links != Links::linear && !has(Field::prev))
      unused(lists_.find("shape"), "'prev' is not described");
  }

  void note_machine() {
    if (descriptor_.interrupt && descriptor_.interrupt->runs.empty())
      unused(Table(top_.find("interrupt"), kInterruptKeys).find("saves"), "the handler runs no operation");
    const Table memory(top_.find("memory"), kMemoryKeys);
    const std::span<const TomlEntry> zeroed = items_of(memory.find("zeroed"));
    for (std::size_t index = 0; index < zeroed.size() && !descriptor_.boot; ++index) {
      if (is_loaded_over(descriptor_.memory.zeroed[index]))
        unused(&zeroed[index], "an image loads other bytes over all of " + in_quotes(zeroed[index].text));
    }
  }

  bool is_loaded_over(Range range) const {
    for (const Image& image : descriptor_.images) {
      for (const Segment& segment : image.segments) {
        if (segment.bank || range.first < segment.address ||
            range.last >= segment.address + segment.bytes.size())
          continue;
        const auto first = segment.bytes.begin() + (range.first - segment.address);
        return std::any_of(first, first + (range.last - range.first + 1),
                           [](auto byte) { return byte != 0; });
      }
    }
    return false;
  }

  // Such a field is found wrong only if the search gets that far.
  void note_narrow_fields() {
    Number highest = descriptor_.handle(0);
    for (std::uint32_t index = 0; index < spec_.capacity; ++index)
      highest = std::max(highest, descriptor_.handle(index));
    for (const Field field : kHandleFields) {
      note_if_narrow(field, highest, "the highest node");
    }
    for (const Field field : {Field::size, Field::live_count, Field::free_size})
      note_if_narrow(field, spec_.capacity, "the number of " + std::string(slot_nouns(spec_)));
    if (!spec_.value_from_subject)
      note_if_narrow(Field::value, static_cast<Number>(all_ones(spec_.value_bits)), "the largest value");
    note_if_narrow(Field::key, static_cast<Number>(all_ones(spec_.key_bits)), "the largest key");
  }

  // Only a field of one byte can be tried with all that it may hold.
  void note_if_narrow(Field field, Number needed, std::string_view what) {
    const std::optional<Formula>& formula = descriptor_.field(field);
    if (!formula || formula->value.bytes_read() != 1) return;
    std::vector<std::uint16_t> memory(kAddresses);
    Number most = 0;
    for (const std::uint32_t index : {0U, spec_.capacity - 1}) {
      FixedSlots slots{};
      slots[slot::kNode] = descriptor_.handle(index);
      slots[slot::kIndex] = index;
      const Frame frame{slots.data(), memory.data()};
      std::uint16_t& cell = memory[index_of(formula->value.addresses(frame).front())];
      for (cell = 0; cell <= 0xFF; ++cell) most = std::max(most, formula->value(frame));
    }
    if (most >= needed) return;
    spec_.assumptions.push_back(fmt::format("{} on line {} need not hold {}, {}: it gives at most {}",
                                            in_quotes(one_line(formula->text)), formula->line, what, needed,
                                            most));
  }

  void note_operation(const Table& table, const Operation& operation, const Procedure& procedure) {
    const bool is_misused = operation.survives(Misuse::free_node) || operation.survives(Misuse::null) ||
                            (operation.survives(Misuse::wrong_list) && spec_.lists > 1);
    if (is_misused && procedure.ensures_failed.empty()) {
      spec_.assumptions.push_back(fmt::format(
          "what {} answers to misuse is unchecked; 'ensures_failed' would check it", operation.name));
    }
    for (const TomlEntry& item : items_of(table.find("tolerates"))) {
      if (spec_.lists == 1 && choose<unsigned>(item, {"wrong-list", "free-node", "null", "live-node"}) == 0)
        unused(&item, "with one list, there is no wrong-list");
    }
    if (!is_misused && !operation.has_failed && !can_be_refused(operation))
      unused(table.find("ensures_failed"), operation.name + " has no 'failed', and is never refused");
    note_returns(table, procedure);
    for (const Parameter& parameter : operation.parameters) {
      if (!parameter.is_numeric() || parameter.kind == ParameterKind::number) continue;
      const Word most = parameter.most + static_cast<Word>(parameter.least) -
                        (parameter.kind == ParameterKind::position && !operation.allocates() ? 1 : 0);
      note_narrow_input(operation, procedure, static_cast<std::uint32_t>(parameter.variable),
                        std::bit_width(most));
    }
  }

  bool can_be_refused(const Operation& operation) const {
    if (operation.allocates()) return spec_.free != FreeKind::caller || operation.takes(Variable::key);
    return operation.gives == Gives::node || operation.gives_number();
  }

  void note_returns(const Table& table, const Procedure& procedure) {
    const auto reads = [](const Expression& each) {
      return each.uses(slot::kReturned) || uses_registers(each);
    };
    const auto is_read_by = [&](const std::optional<Expression>& each) { return each && reads(*each); };
    bool returns = false, is_read = is_read_by(procedure.result) || is_read_by(procedure.failed);
    for (const Routine& step : procedure.steps) {
      returns |= step.returned.has_value();
      is_read |= is_read_by(step.failed) || (step.call && reads(step.call->value));
      for (const Assignment& input : step.inputs) is_read |= reads(input.value) || reads(input.address);
    }
    for (const std::vector<Formula>* conditions : {&procedure.ensures, &procedure.ensures_failed}) {
      for (const Formula& condition : *conditions) is_read |= reads(condition.value);
    }
    if (!returns || is_read) return;
    spec_.assumptions.push_back(
        fmt::format("what the call on line {} returns is unchecked: nothing uses 'returned'",
                    table.find("returns") != nullptr ? table.find("returns")->line : table.line()));
  }

  void note_narrow_input(const Operation& operation, const Procedure& procedure, std::uint32_t variable,
                         unsigned bits) {
    unsigned passed = 0;
    for (const Routine& step : procedure.steps) {
      for (const Assignment& input : step.inputs) {
        if (!input.value.uses(variable)) continue;
        passed += input.target <= Assignment::Target::flag ? std::popcount(input.reg.mask) : 8 * input.bytes;
      }
    }
    if (passed == 0 || passed >= bits) return;
    spec_.assumptions.push_back(fmt::format("{} needs only {} of the {} bits of a {}: it is passed no more",
                                            operation.name, passed, bits,
                                            slot::name_of(variable, spec_.model)));
  }

  const Table& top_;
  const Descriptor& descriptor_;
  SubjectSpec& spec_;
  const Table nodes_, lists_;
};

}  // namespace

void note_idle_keys(DescriptorReading& reading) { IdleKeys(reading).note(); }

}  // namespace listcheck::detail
