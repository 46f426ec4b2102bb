// The byte or bit that marks each node as used.
#include <set>

#include "machine/starter/fields.hpp"

namespace listcheck::detail::starter {
namespace {

using namespace meaning;

Reader reader_of(const UsedFlag& flag) {
  return [flag](const Snapshot& memory, unsigned slot) -> unsigned {
    if (!flag.is_bitmap) return (flag.field.cells.read(memory, slot) & flag.mask) != flag.when_free;
    const unsigned bit = flag.first_bit + slot;
    return (flag.field.cells.read(memory, bit / 8) >> (flag.counts_from_top ? 7 - bit % 8 : bit % 8) & 1) !=
           flag.when_free;
  };
}

// The flags that are clear at the start, and that the first insertions set.
std::vector<UsedFlag> propose_flags(const Structure& structure, const Samples& samples,
                                    const FoundFields& fields) {
  const Sample& first = samples.all[0];
  const Snapshot& start = *first.before->memory;
  std::vector<UsedFlag> flags;
  std::vector<Sighting> sightings;
  for (const Sample& sample : samples.filling())
    sightings.push_back({&sample.trial.run, sample.trial.answer.node});
  for (const Cells& cells : propose_cells(sightings, Seen::written, false)) {
    if (fields.is_taken[cells.low.at(0)] && fields.is_taken[cells.low.at(1)]) continue;
    for (const std::uint8_t mask : {0xFF, 0x80, 0x40, 0x20, 0x10, 0x08, 0x04, 0x02, 0x01})
      flags.push_back({{cells}, mask, static_cast<std::uint8_t>(cells.read(start) & mask)});
  }
  for (const Address address : first.trial.run.written()) {
    for (const unsigned first_bit : {0U, 1U}) {
      const auto base = static_cast<Address>(address - (first_bit + first.trial.answer.node) / 8);
      const bool was_set = (start.bytes[address] & ~first.after->memory->bytes[address]) != 0;
      for (const bool from_top : {false, true})
        flags.push_back({{Cells{{base, 1}}}, 1, was_set, true, first_bit, from_top});
    }
  }
  std::erase_if(flags, [&](const UsedFlag& flag) {
    const Reader is_used = reader_of(flag);
    for (unsigned slot = 0; slot < structure.capacity; ++slot) {
      if (is_used(start, slot) != 0) return true;
    }
    return is_used(*first.after->memory, first.trial.answer.node) == 0;
  });
  return flags;
}

// What an insertion stores there must not come from a register that happens not to be 0.
bool is_plain_mark(const Structure& structure, const Samples& samples, const UsedFlag& flag) {
  std::set<unsigned> marks;
  for (const Sample& sample : samples.all) {
    if (!flag.is_bitmap && sample.after && sample.trial.answer.is_new)
      marks.insert(flag.field.cells.read(*sample.after->memory, sample.trial.answer.node) & flag.mask);
  }
  return marks.size() <= structure.lists + 1;
}

}  // namespace

void find_used_flag(const Context& context, const Structure& structure, const Samples& samples,
                    FoundFields& fields) {
  if (samples.fill < kLeastNodes) return;
  const Poll poll(samples, [&](const Model& model) {
    Expected expected;
    for (unsigned slot = 0; slot < structure.capacity; ++slot)
      expected.push_back(model.pool().is_live(static_cast<Slot>(slot)) ? 1 : 0);
    return expected;
  });
  std::vector<UsedFlag> flags = propose_flags(structure, samples, fields);
  if (structure.free_value) flags.insert(flags.begin(), {{*structure.value}, 0xFF, *structure.free_value});
  double best = 0;
  for (UsedFlag& flag : flags) {
    const Cells cells = flag.field.cells;
    const bool is_value = cells == structure.value;
    if (best == 1 || (!is_value && !is_plain_mark(structure, samples, flag))) continue;
    const Votes votes = poll.count(reader_of(flag));
    auto field = believe(context, samples, cells, votes, kUsed);
    // Any field that an insertion sets looks like a flag that nothing clears. One that is a flag is looked
    // at.
    const Name* name = context.survey.owner_of(cells.low.base);
    const bool is_flag =
        samples.is_state[cells.low.at(flag.is_bitmap ? 0 : 1)] || (name != nullptr && name->has(kUsed));
    if (!field || votes.against_in_plain != 0 || votes.rate() <= best) continue;
    if (votes.against != 0 &&
        (!is_flag ||
         (votes.shrinking == 0 && (fields.free_list || fields.free_stack || structure.caller_supplies) &&
          !(name != nullptr && name->has(kUsed)))))
      continue;
    best = votes.rate();
    flag.field = *field;
    fields.used = flag;
  }
}

}  // namespace listcheck::detail::starter
