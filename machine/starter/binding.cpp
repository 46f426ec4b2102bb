#include "machine/starter/binding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

#include "machine/starter/cases.hpp"
#include "machine/starter/inputs.hpp"
#include "machine/starter/prototypes.hpp"
#include "machine/starter/replies.hpp"

namespace listcheck::detail::starter {
namespace {

constexpr std::size_t kProbes = 4, kMostArgumentBytes = 12;
constexpr int kRounds = 3;
// A faulty routine behaves only in some cases, and a wrong way to call it in a few by chance.
constexpr double kLeastRate = 0.3, kLeastSuggestedRate = 0.5, kLeastFindRate = 0.6, kNearlyAlways = 0.95;
// So that a routine's own numbering of the nodes is preferred.
constexpr double kCostOfAlias = 0.06;

class Binder {
 public:
  Binder(const Context& context, const Structure& structure)
      : context_(context),
        structure_(structure),
        trials_(context, structure),
        cpu_(context.testbed.cpu()),
        maker_(context, structure) {}

  BoundRoutine bind(const Routine& routine) {
    if (&routine == structure_.inserter.routine) {
      BoundRoutine bound = structure_.inserter;
      cases_ = maker_.cases_for(bound.meaning);
      bound.rate = rate_of(bound);
      return judged(bound);
    }
    BoundRoutine best{&routine, routine.meanings.front()};
    for (const std::string_view meaning : routine.meanings) {
      cases_ = maker_.cases_for(meaning);
      BoundRoutine bound = judged(search({&routine, meaning}));
      if (bound.rate > best.rate || meaning == routine.meanings.front()) best = std::move(bound);
    }
    return best;
  }

 private:
  Trial attempt(const BoundRoutine& bound, const Case& each, std::uint64_t noise) {
    trials_.go_to(*each.state);
    Model model = each.state->model;
    // A C function finds nothing in the places of arguments that it is not given.
    Trial trial = trials_.run(bound, model, each.request, context_.is_c ? 0 : noise);
    while (structure_.model == ModelKind::pool && trial.behaved && !model.pool().full())
      trial.behaved = trials_.insert(model, 0).behaved;
    return trial;
  }

  // Gives up early on what will not reach `to_beat`.
  double rate_of(BoundRoutine& bound, double to_beat = -1) {
    constexpr std::size_t kFirstLook = 8;
    const bool looks = trials_.operation(bound.meaning).growth == Growth::looks;
    std::vector<Trial> behaved;
    std::size_t tried = 0, hangs = 0;
    const auto rate = [&] {
      const double share = static_cast<double>(behaved.size()) / static_cast<double>(tried);
      return looks ? share * rate_of_answers(cpu_, structure_, behaved) : share;
    };
    for (const Case& each : cases_) {
      Trial trial = attempt(bound, each, ++tried);
      hangs += trial.run.returned() ? 0 : 1;
      if (trial.behaved) {
        bound.popped = trial.run.popped;
        behaved.push_back(std::move(trial));
      }
      if (to_beat < 0) continue;
      const auto most = static_cast<double>(behaved.size() + cases_.size() - tried);
      if (most <= to_beat * static_cast<double>(cases_.size())) return 0;
      if (tried + hangs >= kFirstLook && behaved.empty()) return 0;
    }
    return tried == 0 ? 0 : rate();
  }

  // With what it depends on under this binding, and with the node or the list in every register.
  void find_live(BoundRoutine& bound, bool is_first) {
    for (std::size_t probe = 0; probe < std::min(cases_.size(), is_first ? kProbes : 3 * kProbes); ++probe) {
      const Case& each = cases_[probe];
      std::vector<Setting> settings = bound.binding.settings(each.request);
      if (is_first && probe != 0)
        settings = everywhere(cpu_, probe == 1 ? list_number(each) : node_number(bound, each));
      for (const Influence& influence : influences_on(bound, each, settings)) {
        if (std::count(bound.live.begin(), bound.live.end(), influence.place) == 0)
          bound.live.push_back(influence.place);
      }
    }
    std::sort(bound.live.begin(), bound.live.end());
  }

  std::vector<Influence> influences_on(const BoundRoutine& bound, const Case& each,
                                       std::span<const Setting> settings) {
    return influences(context_, *each.state->memory, bound.routine->entry, settings,
                      variables_read(bound, each, settings));
  }

  std::vector<Address> variables_read(const BoundRoutine& bound, const Case& each,
                                      std::span<const Setting> settings) {
    trials_.go_to(*each.state);
    std::vector<Address> variables =
        context_.testbed.call(bound.routine->entry, settings, 0, context_.most_steps()).read_before_written();
    // An argument in memory has a label, or is read whatever the others are.
    trials_.go_to(*cases_.back().state);
    const std::vector<Address> always =
        context_.testbed.call(bound.routine->entry, {}, 1, context_.most_steps()).read_before_written();
    std::erase_if(variables, [&](Address address) {
      const Name* name = context_.survey.owner_of(address);
      const bool is_named = name != nullptr && address - name->value < 2 && name->extent <= 2;
      return maker_.is_state(address) || !may_hold_argument(context_, address) ||
             (!is_named && !std::binary_search(always.begin(), always.end(), address));
    });
    variables.resize(std::min(variables.size(), kMostArgumentBytes));
    return variables;
  }

  unsigned list_number(const Case& each) const {
    const Input* list = structure_.inserter.binding.find(Variable::list);
    return list == nullptr ? 0 : list->numbering.of(each.request.list());
  }

  unsigned node_number(const BoundRoutine& bound, const Case& each) {
    const bool takes_at = trials_.operation(bound.meaning).takes(Variable::at);
    return structure_.handles.of(each.request.slot(takes_at ? Variable::at : Variable::node));
  }

  // The ways to pass one variable. Where it need not be passed, the first is not to.
  std::vector<std::optional<Input>> ways_for(const Parameter& parameter, const BoundRoutine& bound,
                                             bool with_aliases) const {
    std::vector<std::optional<Input>> ways;
    const auto add = [&](Numbering numbering, bool is_wide) {
      for (const Place place : bound.live) {
        if (!is_wide) ways.push_back(Input{parameter.variable, {place}, numbering});
      }
      for (const Port& port : wide_ports(cpu_, bound.live, !is_wide)) {
        // A high byte of 0 in just any register would hide that the routine forgets to load that one.
        const bool is_pair =
            !is_6502(cpu_) || port.low.kind != Place::Kind::reg || port == return_port(cpu_, "cc65", 2);
        if (is_wide || is_pair) ways.push_back(Input{parameter.variable, port, numbering});
      }
    };
    if (parameter.kind == ParameterKind::list) {
      ways.emplace_back();
      const Input* list = structure_.inserter.binding.find(Variable::list);
      if (list != nullptr) add(list->numbering, list->numbering.needs_two_bytes(structure_.lists));
    } else if (parameter.is_numeric()) {
      const bool is_given = structure_.value_source == ValueSource::argument || !allocates(bound);
      if (!structure_.value || !is_given) return {std::nullopt};
      add({}, structure_.value->high.has_value());
    } else {
      add(structure_.handles, structure_.is_wide);
      for (const Numbering alias : with_aliases ? structure_.aliases : std::vector<Numbering>())
        add(alias, alias.needs_two_bytes(structure_.capacity));
    }
    return ways;
  }

  bool allocates(const BoundRoutine& bound) const {
    return built_in_of(structure_.model, bound.meaning).growth == Growth::allocates;
  }

  void try_each(std::span<const std::vector<std::optional<Input>>> ways, BoundRoutine& tried,
                BoundRoutine& best) {
    if (ways.empty()) {
      tried.binding.constants = constants_for(tried);
      tried.rate = rate_of(tried, best.rate);
      if (tried.rate > best.rate) best = tried;
      return;
    }
    std::vector<Input>& inputs = tried.binding.inputs;
    for (const std::optional<Input>& way : ways.front()) {
      if (best.rate == 1 || context_.is_spent()) return;
      const auto clashes = [&](const Input& other) { return other.port.overlaps(way->port); };
      if (way && std::any_of(inputs.begin(), inputs.end(), clashes)) continue;
      if (way) inputs.push_back(*way);
      try_each(ways.subspan(1), tried, best);
      if (way) inputs.pop_back();
    }
  }

  // Another routine that inserts is likely to take the same extras.
  std::vector<Setting> constants_for(const BoundRoutine& bound) const {
    std::vector<Setting> constants = structure_.inserter.binding.constants;
    std::erase_if(constants, [&](const Setting& each) {
      return !allocates(bound) || bound.binding.has(each.place) ||
             std::count(bound.live.begin(), bound.live.end(), each.place) == 0;
    });
    return constants;
  }

  BoundRoutine search(BoundRoutine best) {
    if (cases_.empty()) return best;
    // With so few, one that shows only on a rare path costs little to try.
    if (is_6502(cpu_) && !context_.is_c) best.live = register_places(cpu_);
    std::size_t known = 0;
    for (int round = 0; round < kRounds && best.rate < 1; ++round) {
      find_live(best, round == 0);
      if (round != 0 && best.live.size() == known) break;
      known = best.live.size();
      try_live_places(best);
    }
    // A value that is only compared changes nothing until all its bytes match.
    if (best.rate < kNearlyAlways && compares_values(best.meaning)) {
      best.live = readable_places(best);
      try_live_places(best);
      best.live.clear();
    }
    find_live(best, false);
    if (structure_.lists > 1 && best.rate >= kLeastRate) add_unseen_lists(best);
    return best;
  }

  // A list that serves only to keep a tail or a count makes no difference to the order. Where it goes shows
  // in that the routine then turns to that list's variables.
  void add_unseen_lists(BoundRoutine& best) {
    const ListVariables variables(context_, structure_, maker_.lists());
    const auto affinity = [&](const BoundRoutine& bound) {
      int sum = 0;
      for (const Case& each : cases_)
        sum +=
            variables.affinity(attempt(bound, each, 1).run, trials_.operation(bound.meaning), each.request);
      return sum;
    };
    for (const Parameter& parameter : trials_.operation(best.meaning).parameters) {
      if (parameter.kind != ParameterKind::list || best.binding.find(parameter.variable) != nullptr) continue;
      const BoundRoutine without = best;
      int most = affinity(without);
      for (const std::optional<Input>& way : ways_for(parameter, without, false)) {
        if (!way || without.binding.has(way->port.low) ||
            (way->port.high && without.binding.has(*way->port.high)))
          continue;
        BoundRoutine with = without;
        with.binding.inputs.push_back(*way);
        with.binding.constants = constants_for(with);
        with.rate = rate_of(with, without.rate - kCostOfAlias);
        const int found = with.rate == 0 ? most : affinity(with);
        if (found <= most) continue;
        most = found;
        best = with;
      }
    }
  }

  // An array's entries read like links for as long as nodes are handed out in order.
  bool shifts_entries(const BoundRoutine& bound) {
    constexpr std::ptrdiff_t kMostLinksChanged = 3;
    if (!structure_.is_linked() || trials_.operation(bound.meaning).growth != Growth::frees_one) return false;
    AddressSet is_link;
    Cells{structure_.next.low}.mark(is_link, structure_.capacity);
    return std::any_of(cases_.begin(), cases_.end(), [&](const Case& each) {
      const std::vector<Address> written = attempt(bound, each, 0).run.written();
      return std::count_if(written.begin(), written.end(), [&](Address at) { return is_link[at]; }) >
             kMostLinksChanged;
    });
  }

  // As one does that fills the gap in an array with the last entry.
  bool only_changes_order(const BoundRoutine& bound) {
    return structure_.entries && std::all_of(cases_.begin(), cases_.end(), [&](const Case& each) {
             Model model = each.state->model;
             trials_.predict(bound.meaning, model, each.request);
             attempt(bound, each, 0);
             const auto nodes = structure_.read_list(context_.testbed.memory(), each.request.list());
             const Sequence& members = model.list(each.request.list());
             return nodes &&
                    std::is_permutation(nodes->begin(), nodes->end(), members.begin(), members.end());
           });
  }

  void try_live_places(BoundRoutine& best) {
    for (const bool with_aliases : {false, true}) {
      if (with_aliases && best.rate >= kLeastFindRate) break;
      std::vector<std::vector<std::optional<Input>>> ways;
      for (const Parameter& parameter : trials_.operation(best.meaning).parameters)
        ways.push_back(ways_for(parameter, best, with_aliases));
      // A pool's routines may take its address, as those of lists take a header's.
      if (structure_.model == ModelKind::pool)
        ways.push_back(ways_for({"list", ParameterKind::list, Variable::list}, best, false));
      // The nodes first, so that the lists are left out before anything else is tried for them.
      std::stable_partition(ways.begin(), ways.end(),
                            [](const auto& each) { return each.empty() || each[0]; });
      BoundRoutine tried{best.routine, best.meaning, {}, 0, best.live};
      try_each(ways, tried, best);
    }
  }

  std::vector<Place> readable_places(const BoundRoutine& bound) {
    std::set<Place> places(bound.live.begin(), bound.live.end());
    for (const Place place : register_places(cpu_)) places.insert(place);
    const Case& each = cases_.front();
    const std::uint16_t stacked = attempt(bound, each, 0).run.stacked_read;
    for (std::uint16_t offset = 0; offset < static_cast<std::uint16_t>(std::bit_width(stacked)); ++offset)
      places.insert({Place::Kind::stack, offset});
    for (const Address address : variables_read(bound, each, bound.binding.settings(each.request)))
      places.insert({Place::Kind::memory, address});
    if (const Input* value = structure_.inserter.binding.find(Variable::value)) {
      places.insert(value->port.low);
      places.insert(value->port.high.value_or(value->port.low));
    }
    return {places.begin(), places.end()};
  }

  // The places that steer it and that the model has no argument for.
  std::vector<Place> unexplained(const BoundRoutine& bound) {
    std::vector<Place> places;
    for (std::size_t probe = 0; probe < std::min(cases_.size(), 2 * kProbes); ++probe) {
      const Case& each = cases_[probe];
      for (const Influence& influence : influences_on(bound, each, bound.binding.settings(each.request))) {
        const Place place = influence.place;
        const bool is_kept = place.kind == Place::Kind::memory && context_.start.written[place.at];
        if (influence.selects && !is_kept && !bound.binding.has(place) &&
            !(context_.is_c && is_high_half(cpu_, bound.binding, place)) &&
            std::count(places.begin(), places.end(), place) == 0)
          places.push_back(place);
      }
    }
    return places;
  }

  BoundRoutine judged(BoundRoutine bound) {
    const bool looks = trials_.operation(bound.meaning).growth == Growth::looks;
    const double least = looks                         ? kLeastFindRate
                         : bound.routine->is_suggested ? kLeastSuggestedRate
                                                       : kLeastRate;
    if (looks && bound.rate < kNearlyAlways && !cases_.empty()) {
      // Among a few nodes, whichever a walk stops at is often the right one.
      BoundRoutine blind = bound;
      std::erase_if(blind.binding.inputs,
                    [](const Input& input) { return input.variable == Variable::value; });
      if (bound.rate < rate_of(blind) + kLeastRate / 2) bound.rate = 0;
    }
    if (cases_.empty()) {
      bound.doubt = fmt::format("no call could show {}: it may need more lists, or a value", bound.meaning);
    } else if (bound.rate < 1 && bound.meaning.starts_with("remove") && only_changes_order(bound)) {
      bound.doubt =
          "it left the right nodes in another order. If order does not matter, name the routines alloc and "
          "free";
    } else if (bound.rate < least) {
      const Trial trial = attempt(bound, cases_.front(), 0);
      bound.doubt = fmt::format("it did not do {} with its arguments in any of {}", bound.meaning,
                                place_names(context_.survey, cpu_, bound.live));
      if (!trial.run.returned()) bound.doubt += "; once, " + why_no_return(context_.survey, trial.run);
    } else if (bound.rate < kNearlyAlways && shifts_entries(bound)) {
      bound.doubt = "it moved what were taken for links, so the list may be an array without a stored length";
    } else if (bound.rate < kNearlyAlways) {
      if (const std::vector<Place> places = unexplained(bound); !places.empty()) {
        bound.doubt = fmt::format("it also depends on {}; say what goes there, or nothing if that is a fault",
                                  place_names(context_.survey, cpu_, places));
      }
    }
    return bound;
  }

  const Context& context_;
  const Structure& structure_;
  Trials trials_;
  const Cpu cpu_;
  CaseMaker maker_;
  std::vector<Case> cases_;
};

}  // namespace

Fit bind_routines(const Context& context, const Structure& structure,
                  std::span<const Routine* const> routines) {
  Fit fit{structure, {}, 0, 1};
  Binder binder(context, structure);
  for (const Routine* routine : routines) {
    const BoundRoutine& bound = fit.routines.emplace_back(binder.bind(*routine));
    double rate = bound.is_known() ? bound.rate : bound.rate / 2;
    for (const Variable variable : {Variable::node, Variable::at}) {
      const Input* input = bound.binding.find(variable);
      if (input != nullptr && input->numbering != structure.handles) rate -= kCostOfAlias;
    }
    fit.score += rate;
    fit.worst = std::min(fit.worst, rate);
  }
  return fit;
}

}  // namespace listcheck::detail::starter
