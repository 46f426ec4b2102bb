#include "search/prove/expander.hpp"

#include <listcheck/detail/native_subject.hpp>

#include "search/contain/growth.hpp"
#include "search/contain/signals.hpp"
#include "search/contain/wire.hpp"
#include "support/errors.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMessageBytes = 32 * 1024;
// Looking a state up waits for memory, so some are fetched at once.
constexpr std::size_t kLookedUpTogether = 16;
// How often one step may run under other noise: enough for two registers from the first few states, whose ids
// are low, and for one and some flags from the rest.
constexpr StateId kFirstStates = 512;
constexpr std::uint32_t kMostNoisesAtFirst = 1 << 18, kMostNoisesLater = 1 << 11;

// Puts in the log each key that a native subject hashes, for as long as it lives.
class KeyNotes final : private MemberWatcher {
 public:
  KeyNotes(Subject& subject, BucketProbe& probe)
      : native_(dynamic_cast<NativeSubject*>(&subject)), probe_(probe) {
    if (native_ != nullptr) native_->watch_members(this);
  }
  ~KeyNotes() {
    if (native_ != nullptr) native_->watch_members(nullptr);
  }

 private:
  void enter(const char*, Word key) override {
    probe_.key = key;
    probe_.is_running = 1;
  }
  void leave() override { probe_.is_running = 0; }
  void enter(const char*) override {}
  void enter(Field, std::uint32_t) override {}
  void enter(const View&) override {}

  NativeSubject* native_;
  BucketProbe& probe_;
};

class Expander {
 public:
  Expander(Subject& subject, const StateSet& known, RunLog& log, Channel& parent)
      : subject_(subject), rewinder_(subject), known_(known), log_(log), parent_(parent) {}

  void serve(const ExploreOptions& options) {
    if (!holds(rewinder_.start(options.extent))) return;
    if (auto* noisy = dynamic_cast<Noisy*>(&subject_))
      cover_.emplace(*(tracer_ = noisy->trace_noise(options.followed)));
    raise_due_alarm();
    const Alphabet alphabet = settled(options.alphabet);
    NextSteps next_steps(subject_.spec(), alphabet);
    while (const std::optional<std::string> request = parent_.receive()) {
      Unpacker ids(*request);
      const StateId first = ids.number(), end = ids.number();
      extremes_.assign(subject_.spec().operations.size(), {});
      if (first == kNoState) send_start(alphabet);
      for (origin_ = first; origin_ < end; origin_ = known_.after(origin_)) {
        if (is_native_ && growth_.exceeds()) return send_outgrown();
        if (!expand(next_steps)) return;
      }
      send_done();
    }
  }

 private:
  struct Extremes {
    std::uint32_t least = ~std::uint32_t{0};
    std::uint32_t most = 0;
    StateId origin = 0;
    Step step;
  };

  // Choosing keys calls the subject's hash, which may crash.
  Alphabet settled(const Alphabet& given) {
    const KeyNotes notes(subject_, log_.probe);
    return with_defaults(given, subject_);
  }

  bool holds(PropertySet broken) {
    if (broken.empty()) return true;
    log_.broken = broken;
    log_.state = RunLog::State::failed;
    return false;
  }

  bool expand(NextSteps& next_steps) {
    log_.case_index = origin_;
    state_ = known_[origin_].state();
    rewinder_.move_to(state_);
    if (!next_steps.for_each(rewinder_.origin(), [this](const Step& step) {
          return step.noise != 0 && cover_ ? take_with_all_noise(step) : take(step);
        }))
      return false;
    // Asking after every step is slow, so that is only done to find the step that set it.
    if (!is_native_ || !is_alarm_due() || std::exchange(watches_alarm_, true)) return true;
    cancel_alarm();
    return expand(next_steps);
  }

  bool take_with_all_noise(Step step) {
    const std::uint32_t most = origin_ < kFirstStates ? kMostNoisesAtFirst : kMostNoisesLater;
    return cover_->run(step.noise, most, [&](std::uint32_t noise) {
      step.noise = noise;
      return take(step);
    });
  }

  bool take(const Step& step) {
    log_.steps[0] = step;
    log_.pulse = log_.pulse + 1;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    const StepVerdict verdict = rewinder_.run(step);
    if (verdict.skip != Skip::none) return true;
    count(step, verdict);
    if (!holds(verdict.broken)) return false;
    if (watches_alarm_) raise_due_alarm();

    const StateBytes reached = rewinder_.save();
    if (are_same(reached.all, state_.all)) {
      rewinder_.go_back_unchanged();
    } else {
      offer(step, reached);
      rewinder_.go_back();
    }
    return true;
  }

  void count(const Step& step, const StepVerdict& verdict) {
    Tally& tally = log_.tally;
    count_relaxed(tally.by_operation[step.operation]);
    store_relaxed(tally.peak_live, std::max(tally.peak_live, rewinder_.checker().model().pool().live()));
    if (const Reference& reference = rewinder_.checker().reference(); reference.holds_blocks()) {
      if (verdict.refused) count_relaxed(tally.refused_by_operation[step.operation]);
      tally.note_bytes(reference.live_bytes, subject_.handles().arena);
    }
    const std::uint32_t cycles = rewinder_.checker().outcome().cycles;
    Extremes& extremes = extremes_[step.operation];
    extremes.least = std::min(extremes.least, cycles);
    if (cycles > extremes.most) extremes = {extremes.least, cycles, origin_, step};
  }

  StateRecord offered(std::size_t index) const {
    return StateRecord(reinterpret_cast<const std::uint8_t*>(offers_.data()) + offer_list_[index].first);
  }

  void offer(const Step& step, StateBytes state) {
    // Other noise usually leads to the same.
    if (!offer_list_.empty() && are_same(offered(offer_list_.size() - 1).state().all, state.all)) return;
    if (offer_list_.size() == kLookedUpTogether) keep_unknown();
    if (new_states_.size() >= kMessageBytes) send_states();
    offer_list_.emplace_back(offers_.size(), known_.hash_of(state));
    known_.prefetch(offer_list_.back().second);
    StateRecord::append(offers_, origin_, step, state);
  }

  void keep_unknown() {
    for (std::size_t index = 0; index < offer_list_.size(); ++index) {
      const StateRecord record = offered(index);
      if (!known_.contains(record.state(), offer_list_[index].second))
        new_states_.append(offers_, offer_list_[index].first, record.bytes().size());
    }
    offers_.clear();
    offer_list_.clear();
  }

  void send(ExpanderMessage kind, const std::string& body) const {
    parent_.send(static_cast<char>(kind) + body);
  }

  void send_states() {
    if (!new_states_.empty()) send(ExpanderMessage::states, new_states_);
    new_states_.clear();
  }

  void send_start(const Alphabet& alphabet) {
    Packer packer;
    for (const std::vector<Word>* numbers : {&alphabet.values, &alphabet.keys, &alphabet.sizes}) {
      packer.number(numbers->size());
      for (const Word number : *numbers) packer.number(number);
    }
    send(ExpanderMessage::alphabet, packer.bytes());
    StateRecord::append(new_states_, kNoState, {}, rewinder_.save());
  }

  void send_outgrown() {
    rewinder_.check_surroundings();
    keep_unknown();
    send_states();
    Packer packer;
    packer.number(origin_);
    send(ExpanderMessage::outgrown, packer.bytes());
  }

  void send_noise() {
    const NoiseNotes notes = tracer_->take_notes();
    Packer packer;
    for (const Places* places : {&notes.stored, &notes.read}) {
      packer.number(places->size());
      for (const std::uint32_t place : *places) packer.number(place);
    }
    packer.number(notes.assumptions.size());
    for (const std::string& assumption : notes.assumptions) packer.text(assumption);
    send(ExpanderMessage::noise, packer.bytes());
  }

  void send_done() {
    if (tracer_) send_noise();
    rewinder_.check_surroundings();
    keep_unknown();
    send_states();
    Packer packer;
    for (const Extremes& extremes : extremes_) {
      std::string record;
      StateRecord::append(record, extremes.origin, extremes.step, {});
      packer.number(extremes.least);
      packer.number(extremes.most);
      packer.text(record);
    }
    send(ExpanderMessage::done, packer.bytes());
  }

  Subject& subject_;
  Rewinder rewinder_;
  const StateSet& known_;
  RunLog& log_;
  Channel& parent_;
  std::unique_ptr<NoiseTracer> tracer_;
  std::optional<NoiseCover> cover_;
  const bool is_native_ = subject_.spec().native;
  MemoryGrowth growth_;
  bool watches_alarm_ = false;

  StateId origin_ = kNoState;
  StateBytes state_;
  std::string offers_;                                             // records not yet looked up
  std::vector<std::pair<std::size_t, std::uint64_t>> offer_list_;  // where each begins, and its hash
  std::string new_states_;
  std::vector<Extremes> extremes_;
};

}  // namespace

void serve_expansions(Subject& subject, const StateSet& known, const ExploreOptions& options, RunLog& log,
                      Channel& parent) {
  known.make_read_only();
  try {
    Expander(subject, known, log, parent).serve(options);
  } catch (const InputError& error) {
    parent.send(static_cast<char>(ExpanderMessage::refusal) + std::string(error.what()));
  }
}

}  // namespace listcheck::detail
