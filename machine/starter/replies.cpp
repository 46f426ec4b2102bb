#include "machine/starter/replies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "machine/starter/inputs.hpp"
#include "machine/starter/prototypes.hpp"

namespace listcheck::detail::starter {
namespace {

constexpr double kOften = 0.5, kMostly = 0.75;

template <class Range, class Predicate>
double share_of(const Range& range, Predicate predicate) {
  if (range.empty()) return 1;
  return static_cast<double>(std::count_if(range.begin(), range.end(), predicate)) /
         static_cast<double>(range.size());
}

std::string percent(double rate) { return fmt::format("{}%", static_cast<int>(rate * 100)); }

// The calls of one routine.
struct Calls {
  std::vector<const Trial*> successes, refusals;

  void add(const Trial& trial) { (trial.answer.refused ? refusals : successes).push_back(&trial); }
  double rate_of(const Output& output) const {
    return share_of(successes, [&](const Trial* each) {
      return each->run.left_in(output.port) == output.numbering.of(each->answer.node);
    });
  }
  double rate_in_refusals(const Test& test) const {
    return share_of(refusals, [&](const Trial* each) { return test.holds(each->run); });
  }
  double rate_in_successes(const Test& test) const {
    return share_of(successes, [&](const Trial* each) { return !test.holds(each->run); });
  }
  bool any_states(Run::Stated stated) const {
    const auto states = [&](const Trial* each) { return each->run.stated == stated; };
    return std::any_of(successes.begin(), successes.end(), states) ||
           std::any_of(refusals.begin(), refusals.end(), states);
  }
  bool are_told_apart_by(const Test& test) const {
    return rate_in_refusals(test) == 1 && rate_in_successes(test) == 1;
  }
};

// The registers, and then the variables that every successful call writes.
std::vector<Port> output_ports(Cpu cpu, const Calls& calls, const AddressSet& is_taken) {
  constexpr std::size_t kMostResultBytes = 12;
  std::vector<Place> places = register_places(cpu);
  const std::size_t registers = places.size();
  for (const Address address :
       calls.successes.empty() ? std::vector<Address>() : calls.successes[0]->run.written()) {
    const Port cell{{Place::Kind::memory, address}};
    const auto writes = [&](const Trial* each) { return each->run.left_in(cell).has_value(); };
    if (!is_taken[address] && places.size() < registers + kMostResultBytes &&
        std::all_of(calls.successes.begin(), calls.successes.end(), writes))
      places.push_back(cell.low);
  }
  std::vector<Port> ports;
  for (const Place place : places) ports.push_back({place});
  for (const Port& port : wide_ports(cpu, places, true)) ports.push_back(port);
  std::stable_partition(ports.begin(), ports.end(),
                        [](const Port& port) { return port.low.kind == Place::Kind::reg; });
  return ports;
}

std::vector<Output> outputs_at(std::span<const Port> ports, const Structure& structure) {
  std::vector<Output> outputs;
  for (const Port& port : ports) outputs.push_back({port, structure.handles});
  for (const Numbering alias : structure.aliases) {
    for (const Port& port : ports) {
      if (port.low.kind == Place::Kind::reg) outputs.push_back({port, alias});
    }
  }
  return outputs;
}

std::vector<Test> flag_tests() {
  std::vector<Test> tests;
  for (const auto kind : {Test::Kind::carry, Test::Kind::zero, Test::Kind::negative}) {
    for (const unsigned value : {1U, 0U}) tests.push_back({kind, value});
  }
  return tests;
}

// What every refusal leaves there, if that is always the same.
std::optional<Test> constant_in(const Port& port, const Calls& calls) {
  const auto value = calls.refusals.empty() ? std::nullopt : calls.refusals[0]->run.left_in(port);
  const Test test{Test::Kind::equals, value.value_or(0), port};
  return value && calls.rate_in_refusals(test) == 1 ? std::optional(test) : std::nullopt;
}

// A status: success leaves one value there, and refusal another.
std::vector<Test> status_tests(std::span<const Port> ports, const Calls& calls) {
  std::vector<Test> tests;
  for (const Port& port : ports) {
    std::set<std::optional<unsigned>> values;
    for (const Trial* each : calls.successes) values.insert(each->run.left_in(port));
    if (const auto test = constant_in(port, calls); test && values.size() == 1) tests.push_back(*test);
  }
  return tests;
}

// By `sec` or the like just before the return, on one side or both.
std::optional<Test> stated_carry(const Calls& calls) {
  const auto stated = [](const std::vector<const Trial*>& trials, bool carry) {
    return !trials.empty() && share_of(trials, [&](const Trial* each) {
                                return each->run.stated != Run::Stated::nothing && each->run.carry == carry;
                              }) > kOften;
  };
  const bool on_failure = stated(calls.refusals, true) || stated(calls.successes, false);
  const bool on_success = stated(calls.refusals, false) || stated(calls.successes, true);
  return on_failure == on_success ? std::nullopt
                                  : std::optional(Test{Test::Kind::carry, on_failure ? 1U : 0U});
}

class ReplyFinder {
 public:
  ReplyFinder(const Context& context, const Fit& fit, const Samples& samples, const FoundFields& fields,
              std::string_view abi)
      : structure_(fit.structure),
        samples_(samples),
        routines_(fit.routines),
        is_c_(context.is_c),
        calls_(routines_.size()),
        ports_(routines_.size()),
        replies_(routines_.size()) {
    const Cpu cpu = context.testbed.cpu();
    for (const Sample& sample : samples.all) calls_[sample.routine - routines_.data()].add(sample.trial);
    for (std::size_t at = 0; at < routines_.size(); ++at) {
      const bool gives_node = routines_[at].is_known() && built_in(at).gives == Gives::node;
      if (!gives_node || calls_[at].successes.empty()) continue;
      giving_.push_back(at);
      ports_[at] = is_c_ && !abi.empty() ? std::vector{return_port(cpu, abi, 1), return_port(cpu, abi, 2)}
                                         : output_ports(cpu, calls_[at], fields.is_taken);
    }
  }

  std::vector<Reply> find() {
    for (const std::size_t at : giving_) find_sure_result(at);
    for (const std::size_t at : giving_) find_popped_value(at);
    const std::vector<Reply> sure = replies_;
    for (const std::size_t at : giving_) find_unsure_result(at, sure);
    for (const std::size_t at : giving_) find_sure_test(at);
    const std::vector<Reply> tested = replies_;
    for (const std::size_t at : giving_) find_unsure_test(at, tested);
    return std::move(replies_);
  }

 private:
  const BuiltIn& built_in(std::size_t at) const {
    return built_in_of(structure_.model, routines_[at].meaning);
  }
  // The links show what any other routine did.
  bool needs_result(std::size_t at) const {
    return structure_.model == ModelKind::pool || built_in(at).growth == Growth::looks;
  }

  // A library has one convention, so a place that serves more of its routines is the likelier.
  void find_sure_result(std::size_t at) {
    if (structure_.caller_supplies && built_in(at).growth == Growth::allocates) return;
    std::pair<std::ptrdiff_t, bool> best;
    for (const Output& output : outputs_at(ports_[at], structure_)) {
      if (calls_[at].rate_of(output) < 1) continue;
      const auto serves = [&](std::size_t other) { return calls_[other].rate_of(output) >= kMostly; };
      const std::pair merit(std::count_if(giving_.begin(), giving_.end(), serves),
                            output.numbering == structure_.handles);
      if (merit <= best) continue;
      best = merit;
      replies_[at].result = output;
    }
    if (replies_[at].result)
      replies_[at].result_note = fmt::format("in all {} calls", calls_[at].successes.size());
  }

  void find_popped_value(std::size_t at) {
    const std::string_view meaning = routines_[at].meaning;
    if (!structure_.value || !meaning.starts_with("pop") || (is_c_ && replies_[at].result)) return;
    std::vector<const Sample*> pops;
    for (const Sample& sample : samples_.all) {
      if (sample.routine == &routines_[at] && !sample.trial.answer.refused) pops.push_back(&sample);
    }
    Reply& reply = replies_[at];
    double best = kOften;
    for (const Port& port : ports_[at]) {
      const double rate = share_of(
          pops, [&](const Sample* each) { return each->trial.run.left_in(port) == each->popped_value; });
      // A C function that gives an `int` keeps its high byte for saying that there is nothing.
      if (rate < best || (rate == best && !is_c_) || structure_.value_source == ValueSource::subject)
        continue;
      best = rate;
      reply.value = port;
      reply.is_value_doubtful = rate < 1;
      reply.value_note = fmt::format("the node's value, in {} of the calls", percent(rate));
    }
  }

  // A routine that gives nothing may leave the node somewhere on most paths, just as a faulty one does.
  void find_unsure_result(std::size_t at, const std::vector<Reply>& sure) {
    Reply& reply = replies_[at];
    if (structure_.caller_supplies && built_in(at).growth == Growth::allocates) return;
    if (reply.result || reply.value) return;
    double best = 0;
    bool is_shared = false;
    for (const Output& output : outputs_at(ports_[at], structure_)) {
      const bool shared =
          std::any_of(sure.begin(), sure.end(), [&](const Reply& other) { return other.result == output; });
      const double rate = calls_[at].rate_of(output);
      const bool is_plausible = rate >= (shared || needs_result(at) ? kOften : kMostly) &&
                                (needs_result(at) || output.numbering == structure_.handles);
      if (!is_plausible || std::pair(shared, rate) <= std::pair(is_shared, best)) continue;
      best = rate;
      is_shared = shared;
      reply.result = output;
    }
    reply.result_note =
        reply.result ? fmt::format("in {} of the calls", percent(best)) : "no place always held the node";
    const bool is_meant = needs_result(at) || (is_shared && built_in(at).growth == Growth::frees_one);
    reply.is_result_doubtful = reply.result ? !is_meant : structure_.model == ModelKind::pool;
  }

  std::vector<Test> tests_for(std::size_t at) const {
    const Reply& reply = replies_[at];
    std::vector<Test> tests = is_c_ ? std::vector<Test>() : flag_tests();
    std::vector<Test> values = status_tests(ports_[at], calls_[at]);
    if (const auto null = reply.result ? constant_in(reply.result->port, calls_[at]) : std::nullopt)
      values.insert(values.begin(), *null);
    if (const auto none = reply.value ? constant_in(*reply.value, calls_[at]) : std::nullopt)
      values.push_back(*none);
    // Carry is the commonest way, and the other flags are more often right by chance.
    tests.insert(tests.begin() + (is_c_ ? 0 : 2), values.begin(), values.end());
    return tests;
  }

  void find_sure_test(std::size_t at) {
    Calls calls = calls_[at];
    if (calls.refusals.empty()) return;
    Reply& reply = replies_[at];
    // A call that gives the wrong node says nothing of how the others succeed.
    std::erase_if(calls.successes, [&](const Trial* each) {
      return reply.result &&
             each->run.left_in(reply.result->port) != reply.result->numbering.of(each->answer.node);
    });
    for (const Test& test : tests_for(at)) {
      if (!calls.are_told_apart_by(test)) continue;
      const bool is_of_result =
          reply.result && test.kind == Test::Kind::equals && test.port == reply.result->port;
      if (!reply.failed) {
        reply.failed = test;
      } else if (is_of_result && !reply.also_failed && test != reply.failed) {
        reply.also_failed = test;
      }
    }
    reply.failed_note = fmt::format("in all {} refusals, and never else", calls.refusals.size());
  }

  void find_unsure_test(std::size_t at, const std::vector<Reply>& sure) {
    const Calls& calls = calls_[at];
    Reply& reply = replies_[at];
    if (structure_.caller_supplies && built_in(at).growth == Growth::allocates) return;
    if (structure_.when_full != WhenFull::refuse && calls.refusals.empty()) return;
    std::optional<Test> meant = is_c_ || calls.refusals.empty() ? std::nullopt : stated_carry(calls);
    if (meant && !calls.any_states(Run::Stated::carry) && !calls.are_told_apart_by(*meant))
      return settle_carry_or_zero(at, sure);
    for (const std::size_t other : giving_) {
      const std::optional<Test>& theirs = sure[other].failed;
      if (meant || !theirs || other == at) continue;
      const bool is_alike =
          built_in(other).growth == built_in(at).growth && theirs == stated_carry(calls_[other]);
      const bool half_fits = calls.rate_in_successes(*theirs) == 1 || calls.rate_in_refusals(*theirs) == 1;
      if (calls.refusals.empty() ? calls.rate_in_successes(*theirs) == 1 : is_alike && half_fits)
        meant = theirs;
    }
    if (calls.refusals.empty()) {
      reply.failed = meant;
      reply.failed_note = "it never refused cleanly; if callers see to that, add 'requires'";
    } else if (meant && !calls.are_told_apart_by(*meant)) {
      reply.failed = meant;
      reply.also_failed.reset();
      reply.failed_note =
          fmt::format("in {} of the refusals and {} of the other calls",
                      percent(calls.rate_in_refusals(*meant)), percent(1 - calls.rate_in_successes(*meant)));
    } else if (!reply.failed) {
      settle_without_test(at, sure);
    }
  }

  // `or a` clears carry, but may as well be there for the zero flag.
  void settle_carry_or_zero(std::size_t at, const std::vector<Reply>& sure) {
    const bool has_zero = calls_[at].are_told_apart_by({Test::Kind::zero, 1}) ||
                          calls_[at].are_told_apart_by({Test::Kind::zero, 0});
    const bool others_use_carry = std::any_of(giving_.begin(), giving_.end(), [&](std::size_t other) {
      return sure[other].failed && calls_[other].any_states(Run::Stated::carry);
    });
    if (has_zero && !others_use_carry) return;
    replies_[at].is_failed_doubtful = true;
    replies_[at].failed_note =
        "it clears carry before it returns, but carry did not tell its refusals from its successes";
  }

  void settle_without_test(std::size_t at, const std::vector<Reply>& sure) {
    Reply& reply = replies_[at];
    for (const Reply& other : sure) {
      if (!other.failed || !reply.result || other.result != reply.result) continue;
      const double rate = calls_[at].rate_in_refusals(*other.failed);
      if (rate < kMostly || calls_[at].rate_in_successes(*other.failed) < 1) continue;
      reply.failed = other.failed;
      reply.failed_note =
          fmt::format("as for the other routines, but in only {} of the refusals", percent(rate));
      return;
    }
    reply.failed_note = "nothing told its refusals from its successes";
    const auto null = reply.result ? constant_in(reply.result->port, calls_[at]) : std::nullopt;
    if (null && needs_result(at)) {
      reply.failed = null;
      reply.failed_note = "in every refusal, but also in calls that succeeded";
    } else if (needs_result(at) ||
               (built_in(at).growth != Growth::allocates && (reply.result || reply.value))) {
      reply.is_failed_doubtful = true;
    } else {
      // Without `failed`, a refusal's result would be held to be null.
      reply = {.failed_note = reply.failed_note};
    }
  }

  const Structure& structure_;
  const Samples& samples_;
  const std::vector<BoundRoutine>& routines_;
  bool is_c_;
  std::vector<Calls> calls_;
  std::vector<std::vector<Port>> ports_;
  std::vector<std::size_t> giving_;
  std::vector<Reply> replies_;
};

}  // namespace

bool Test::holds(const Run& run) const {
  if (kind == Kind::equals) return run.left_in(port) == value;
  return (kind == Kind::carry ? run.carry : kind == Kind::zero ? run.zero : run.negative) == (value != 0);
}

double rate_of_answers(Cpu cpu, const Structure& structure, std::span<const Trial> trials) {
  Calls calls;
  for (const Trial& trial : trials) calls.add(trial);
  if (calls.successes.empty()) return 0;
  const std::vector<Port> ports = output_ports(cpu, calls, {});
  double best = 0;
  for (const Output& output : outputs_at(ports, structure)) best = std::max(best, calls.rate_of(output));
  // One that only says whether the value is there. A place for the node counts for more.
  constexpr double kWithoutNode = 0.96;
  std::vector<Test> tests = status_tests(ports, calls);
  for (const Test& test : flag_tests()) tests.push_back(test);
  for (const Test& test : tests) {
    if (calls.refusals.size() >= kLeastNodes && calls.are_told_apart_by(test))
      best = std::max(best, kWithoutNode);
  }
  return best;
}

std::vector<Reply> find_replies(const Context& context, const Fit& fit, const Samples& samples,
                                const FoundFields& fields, std::string_view abi) {
  return ReplyFinder(context, fit, samples, fields, abi).find();
}

}  // namespace listcheck::detail::starter
