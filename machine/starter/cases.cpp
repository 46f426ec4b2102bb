#include "machine/starter/cases.hpp"

#include <algorithm>

namespace listcheck::detail::starter {
namespace {

constexpr std::size_t kCases = 40, kStates = 14;
constexpr unsigned kMostLive = 7;

bool holds_the_same(const Model& one, const Model& other, unsigned lists) {
  for (unsigned list = 0; list < lists; ++list) {
    const Sequence &a = one.list(list), &b = other.list(list);
    const auto same = [&](Slot x, Slot y) { return x == y && one.pool()[x].value == other.pool()[y].value; };
    if (!std::equal(a.begin(), a.end(), b.begin(), b.end(), same)) return false;
  }
  return one.pool().live() == other.pool().live();
}

}  // namespace

CaseMaker::CaseMaker(const Context& context, const Structure& structure)
    : context_(context),
      structure_(structure),
      trials_(context, structure),
      lists_{0, structure.lists - 1, structure.lists / 2},
      is_state_(structure.footprint()) {
  if (structure.model == ModelKind::pool) {
    make_nearly_full_states();
  } else {
    make_small_states();
  }
}

void CaseMaker::note_state_variables(const Run& run) {
  for (const Address address : run.read_before_written()) {
    if (run.left_in({{Place::Kind::memory, address}})) is_state_[address] = true;
  }
}

void CaseMaker::make_small_states() {
  for (std::size_t index = 0; index < kStates; ++index) {
    State state = trials_.start();
    const unsigned size =
        std::min<unsigned>(index % (kMostLive + 1) + index / kMostLive, structure_.capacity);
    const auto lists = std::span(lists_).subspan(index % 2, index % 3 == 0 ? 1 : 2);
    // An insertion that goes wrong is undone. If it cost the whole state, only the shortest lists would be
    // left, in which almost any layout reads right.
    for (unsigned tries = 0; tries < 3 * size && state.model.pool().live() < size; ++tries) {
      Model model = state.model;
      const auto request = trials_.draw(structure_.inserter.meaning, model, lists, random_);
      const Trial trial = request ? trials_.run(structure_.inserter, model, *request, 0) : Trial{};
      note_state_variables(trial.run);
      if (trial.behaved) state = {context_.testbed.save(), std::move(model)};
      trials_.go_to(state);
    }
    states_.push_back(std::move(state));
  }
}

// That a node was freed shows only when it is handed out again.
void CaseMaker::make_nearly_full_states() {
  State state = trials_.start();
  while (!state.model.pool().full()) {
    const Trial trial = trials_.insert(state.model, 0);
    if (!trial.behaved) return;
    note_state_variables(trial.run);
    if (state.model.pool().live() + kLeastNodes > structure_.capacity)
      states_.push_back({context_.testbed.save(), state.model});
  }
}

std::vector<Case> CaseMaker::cases_for(std::string_view meaning) {
  std::vector<Case> cases;
  const Operation& operation = trials_.operation(meaning);
  for (std::size_t tries = 0; tries < 12 * kCases && cases.size() < kCases && !states_.empty(); ++tries) {
    const State& state = states_[random_.below(states_.size())];
    Model model = state.model;
    const auto request = trials_.draw(meaning, model, lists_, random_);
    if (!request) continue;
    const Answer answer = trials_.predict(meaning, model, *request);
    const bool is_telling = operation.growth == Growth::looks
                                ? model.length(request->list()) >= 2 && (!answer.refused || tries % 2 == 0)
                                : !answer.refused && !holds_the_same(model, state.model, structure_.lists);
    if (is_telling) cases.push_back({&state, *request});
  }
  return cases;
}

}  // namespace listcheck::detail::starter
