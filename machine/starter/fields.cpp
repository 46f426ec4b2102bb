#include "machine/starter/fields.hpp"

#include <algorithm>
#include <cstdlib>

namespace listcheck::detail::starter {
namespace {

using namespace meaning;

class FieldFinder {
 public:
  FieldFinder(const Context& context, const Structure& structure, const Samples& samples)
      : context_(context), structure_(structure), samples_(samples) {}

  FoundFields find() {
    fields_.is_taken = structure_.footprint();
    if (structure_.is_linked()) {
      find_prev();
      if (!structure_.root_is_tail) find_tail();
    }
    if (!structure_.caller_supplies) find_free_list(context_, structure_, samples_, fields_);
    if (structure_.is_linked() && structure_.lists > 1) find_sizes();
    std::vector<Counter> counters = find_counters();
    if (!structure_.caller_supplies && !fields_.free_list)
      find_free_stack(structure_, samples_, counters, fields_);
    for (const Counter& counter : counters) {
      const bool is_length =
          structure_.is_linked() && structure_.lists == 1 && counter.when_empty == 0 && counter.step == 1;
      if (fields_.counter && counter.field.cells == fields_.counter->field.cells) continue;
      if (is_length && !fields_.size) {
        fields_.size = counter.field;
      } else if (!fields_.counter) {
        fields_.counter = counter;
      }
    }
    if (fields_.size) take(*fields_.size, structure_.lists);
    if (fields_.counter) take(fields_.counter->field, 1);
    find_used_flag(context_, structure_, samples_, fields_);
    return fields_;
  }

 private:
  void take(const FoundField& field, unsigned count) { field.cells.mark(fields_.is_taken, count); }
  int handle(Slot slot) const { return static_cast<int>(structure_.handles.of(slot)); }
  int null(unsigned list) const { return static_cast<int>(structure_.nulls.of(list)); }

  // `of(members, place, list)` is what the node at that place should hold.
  Poll poll_nodes(auto of) const {
    return {samples_, [&](const Model& model) {
              Expected expected(structure_.capacity, kAnything);
              for (unsigned list = 0; list < structure_.lists; ++list) {
                const Sequence& members = model.list(list);
                for (unsigned place = 0; place < members.size(); ++place)
                  expected[members[place]] = of(members, place, list);
              }
              return expected;
            }};
  }

  Poll poll_lists(auto of) const {
    return {samples_, [&](const Model& model) {
              Expected expected;
              for (unsigned list = 0; list < structure_.lists; ++list)
                expected.push_back(of(model.list(list), list));
              return expected;
            }};
  }

  void find_prev() {
    const Poll inner = poll_nodes([&](const Sequence& members, unsigned place, unsigned) {
      return place == 0 ? kAnything : handle(members[place - 1]);
    });
    fields_.prev = find_field(context_, samples_, inner, structure_.is_wide, kPrev, fields_.is_taken);
    if (fields_.prev && fields_.prev->cells.low.step != structure_.next.low.step) fields_.prev.reset();
    if (!fields_.prev) return;
    take(*fields_.prev, structure_.capacity);
    const Cells& cells = fields_.prev->cells;
    const Poll to_null = poll_nodes(
        [&](const Sequence&, unsigned place, unsigned list) { return place == 0 ? null(list) : kAnything; });
    const Poll to_last = poll_nodes([&](const Sequence& members, unsigned place, unsigned) {
      return place == 0 ? handle(members.back()) : kAnything;
    });
    const Votes as_null = to_null.count(cells), as_last = to_last.count(cells);
    const bool names_last = structure_.is_ring || as_last.rate() > std::max(as_null.rate(), 0.5);
    fields_.is_half_ring = names_last && !structure_.is_ring;
    if (names_last || as_null.against == 0 || samples_.shows_fault) return;
    // A program that sets it for a new first node means to keep it.
    const std::vector<Sighting> sightings = to_null.sightings();
    fields_.has_unkept_first_prev =
        std::none_of(sightings.begin(), sightings.end(), [&](const Sighting& each) {
          const Sample& sample = *std::find_if(samples_.all.begin(), samples_.all.end(),
                                               [&](const Sample& one) { return &one.trial.run == each.run; });
          return sample.trial.answer.is_new &&
                 each.run->left_in({{Place::Kind::memory, cells.low.at(each.index)}}) == (*each.value & 0xFF);
        });
  }

  void find_tail() {
    const Poll last = poll_lists([&](const Sequence& members, unsigned) {
      return members.empty() ? kAnything : handle(members.back());
    });
    fields_.tail = find_field(context_, samples_, last, structure_.is_wide, kBack, fields_.is_taken);
    if (!fields_.tail) return;
    const Cells cells = fields_.tail->cells;
    const Votes emptied = poll_lists([&](const Sequence& members, unsigned list) {
                            return members.empty() ? null(list) : kAnything;
                          }).count(cells);
    const bool starts_null = static_cast<int>(cells.read(*context_.start.memory)) == null(0);
    const Name* name = context_.survey.owner_of(cells.low.base);
    const bool is_kept = samples_.is_state[cells.low.base] || (name != nullptr && name->has(kBack));
    // What only ever holds the last node that was added is a temporary.
    if (!is_kept && (emptied.against != 0 || !starts_null)) return fields_.tail.reset();
    take(*fields_.tail, structure_.lists);
    if (samples_.shows_fault && starts_null) return;
    if (emptied.against != 0 || !starts_null)
      fields_.stale_tail = emptied.rate() < 0.1 || !starts_null ? StaleTail::always : StaleTail::sometimes;
  }

  void find_sizes() {
    const Poll lengths =
        poll_lists([](const Sequence& members, unsigned) { return static_cast<int>(members.size()); });
    fields_.size =
        find_field(context_, samples_, lengths, structure_.capacity > 0xFF, kCount | kSize, fields_.is_taken);
    // Small numbers are everywhere, so these must at least be right after the first insertions.
    if (fields_.size &&
        (fields_.size->cells.low.step == 0 || lengths.count(fields_.size->cells).against_in_plain != 0))
      fields_.size.reset();
    if (fields_.size) take(*fields_.size, structure_.lists);
  }

  // The variables that each insertion moves by the same amount. The surest come first.
  std::vector<Counter> find_counters() const {
    std::vector<std::pair<double, Counter>> ranked;
    const std::span<const Sample> fill = samples_.filling();
    if (fill.size() < kLeastNodes) return {};
    for (const Address address : fill[1].trial.run.written()) {
      const auto moved = [&](const Sample& sample) {
        return static_cast<std::int8_t>(sample.after->memory->bytes[address] -
                                        sample.before->memory->bytes[address]);
      };
      const int step = moved(fill[0]);
      if (fields_.is_taken[address] || step == 0 || moved(fill[1]) != step || moved(fill[2]) != step)
        continue;
      Cells cells{{address, 0}};
      if (std::abs(step) * structure_.capacity > 0xFF) cells.high = {static_cast<Address>(address + 1), 0};
      const int when_empty = static_cast<int>(cells.read(*context_.start.memory));
      const Poll poll(samples_, [&](const Model& model) {
        return Expected{(when_empty + step * static_cast<int>(model.pool().live())) &
                        (cells.high ? 0xFFFF : 0xFF)};
      });
      const Votes votes = poll.count(cells);
      // A cursor that follows the nodes is right after some removals, but only by chance.
      if (votes.against != 0 && follows_nodes(cells)) continue;
      if (const auto field = believe(context_, samples_, cells, votes, kCount | kSize))
        ranked.emplace_back(votes.rate() + (samples_.is_state[address] ? 1 : 0),
                            Counter{*field, when_empty, step});
    }
    std::stable_sort(ranked.begin(), ranked.end(), [](auto& a, auto& b) { return a.first > b.first; });
    std::vector<Counter> counters;
    for (const auto& each : ranked) counters.push_back(each.second);
    return counters;
  }

  // Whether insertions often move it by other amounts than they did at first.
  bool follows_nodes(const Cells& cells) const {
    const auto moved = [&](const Sample& sample) {
      return static_cast<std::uint8_t>(cells.read(*sample.after->memory) -
                                       cells.read(*sample.before->memory));
    };
    unsigned same = 0, different = 0;
    for (const Sample& sample : samples_.all) {
      if (sample.before && sample.trial.answer.is_new && sample.routine == samples_.all[0].routine)
        ++(moved(sample) == moved(samples_.all[0]) ? same : different);
    }
    return different * 50 > same;
  }

  const Context& context_;
  const Structure& structure_;
  const Samples& samples_;
  FoundFields fields_;
};

}  // namespace

FoundFields find_fields(const Context& context, const Structure& structure, const Samples& samples) {
  return FieldFinder(context, structure, samples).find();
}

}  // namespace listcheck::detail::starter
