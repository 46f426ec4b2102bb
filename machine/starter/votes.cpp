#include "machine/starter/votes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace listcheck::detail::starter {
namespace {

constexpr unsigned kLeastVotes = 6;
constexpr std::size_t kMostProposals = 12;

}  // namespace

Poll::Poll(const Samples& samples, const Role& role) {
  for (const Sample& sample : samples.all) {
    if (sample.before) changes_.push_back({&sample, role(sample.before->model), role(sample.after->model)});
  }
}

std::vector<Sighting> Poll::sightings(bool only_plain) const {
  std::vector<Sighting> all;
  for (const Change& change : changes_) {
    if (only_plain && !change.sample->is_plain) continue;
    for (unsigned index = 0; index < change.after.size(); ++index) {
      if (change.after[index] != kAnything && change.after[index] != change.before[index])
        all.push_back({&change.sample->trial.run, index, change.after[index]});
    }
  }
  return all;
}

Votes Poll::count(const Reader& reader) const {
  Votes votes;
  for (const auto& [sample, before, after] : changes_) {
    const auto live = [](const State& state) { return state.model.pool().live(); };
    unsigned& in_favour = live(*sample->after) > live(*sample->before)   ? votes.growing
                          : live(*sample->after) < live(*sample->before) ? votes.shrinking
                                                                         : votes.other;
    for (unsigned index = 0; index < after.size(); ++index) {
      const auto holds = [&](const State& state, int value) {
        return static_cast<int>(reader(*state.memory, index)) == value;
      };
      if (after[index] == kAnything || (before[index] != kAnything && !holds(*sample->before, before[index])))
        continue;
      if (!holds(*sample->after, after[index])) {
        ++votes.against;
        if (sample->is_plain) ++votes.against_in_plain;
      } else if (after[index] != before[index]) {
        ++in_favour;
        if (&in_favour == &votes.growing) votes.followed.insert(index);
      }
    }
  }
  return votes;
}

Votes Poll::count(const Cells& cells) const {
  return count([&](const Snapshot& memory, unsigned index) { return cells.read(memory, index); });
}

std::optional<FoundField> believe(const Context& context, const Samples& samples, const Cells& cells,
                                  const Votes& votes, Meanings names) {
  if (votes.in_favour() < kLeastVotes) return std::nullopt;
  if (votes.against == 0) return FoundField{cells, fmt::format("right in all {} changes", votes.in_favour())};
  FoundField field{
      cells, fmt::format("right in {} of {} changes", votes.in_favour(), votes.in_favour() + votes.against)};
  const Name* name = context.survey.owner_of(cells.low.base);
  const bool is_named = name != nullptr && name->has(names);
  const bool is_state = samples.is_state[cells.low.at(0)] || samples.is_state[cells.low.at(1)];
  const bool is_kept_up = votes.growing >= 2 && votes.shrinking + votes.other >= 2;
  const bool is_likely = is_state || is_named || cells.low.step != 0;
  if (votes.rate() < (is_likely ? 0.4 : 0.8)) return std::nullopt;
  // One that nothing reads and that is wrong at times may be a temporary, and one that only grows a serial
  // number.
  if (is_likely && (is_kept_up || (samples.shows_fault && (is_named || cells.low.step != 0)))) return field;
  field.is_doubtful = true;
  return is_named || (is_kept_up && !samples.shows_fault) ? std::optional(field) : std::nullopt;
}

std::optional<FoundField> find_field(const Context& context, const Samples& samples, const Poll& poll,
                                     bool is_wide, Meanings names, const AddressSet& is_taken) {
  std::vector<Cells> proposals = propose_cells(poll.sightings(), Seen::written, is_wide);
  for (const Cells& cells : propose_cells(poll.sightings(true), Seen::written, is_wide)) {
    if (std::count(proposals.begin(), proposals.end(), cells) == 0) proposals.push_back(cells);
  }
  std::erase_if(proposals, [&](const Cells& cells) {
    const auto is_used = [&](const Column& column) {
      return is_taken[column.at(0)] || is_taken[column.at(1)];
    };
    return is_used(cells.low) || (cells.high && is_used(*cells.high));
  });
  proposals.resize(std::min(proposals.size(), kMostProposals));
  std::optional<FoundField> best;
  std::pair<bool, double> best_merit;
  for (const Cells& cells : proposals) {
    const Votes votes = poll.count(cells);
    // Any two variables that are each right for one list make a column.
    const Name* name = context.survey.owner_of(cells.low.base);
    const bool is_vouched_for = votes.against_in_plain == 0 || (name != nullptr && name->has(names));
    if (cells.low.step != 0 && votes.followed.size() < (is_vouched_for ? 2 : kLeastNodes)) continue;
    const auto field = believe(context, samples, cells, votes, names);
    // A copy in a temporary may be right more often than the field itself, which the code reads.
    const std::pair merit(field && !field->is_doubtful,
                          votes.rate() + (samples.is_state[cells.low.base] ? 0.5 : 0));
    if (!field || (best && merit <= best_merit)) continue;
    best = field;
    best_merit = merit;
  }
  return best;
}

}  // namespace listcheck::detail::starter
