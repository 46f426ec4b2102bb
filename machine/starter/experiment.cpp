#include "machine/starter/experiment.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "machine/starter/extents.hpp"
#include "machine/starter/hypotheses.hpp"
#include "machine/starter/inputs.hpp"
#include "machine/starter/start.hpp"
#include "machine/starter/values.hpp"
#include "machine/symbols/words.hpp"

namespace listcheck::detail::starter {
namespace {

constexpr std::size_t kMostLayouts = 8, kMostPoolLayouts = 24;
constexpr double kSound = 0.95, kConvincing = 0.4;
constexpr Address kSdccEntry = 0x100;

// The linkers of both compilers also link assembly, whose labels have no underscore before them.
bool are_compiled(const Survey& survey, Cpu cpu, std::span<const Routine> routines) {
  const auto is_from_c = [&](const Routine& routine) {
    return last_part(routine.label).starts_with('_') ||
           std::any_of(survey.names.begin(), survey.names.end(), [&](const Name& name) {
             return name.value == routine.entry.address && last_part(name.text).starts_with('_');
           });
  };
  return (is_6502(cpu) ? survey.is_cc65() : survey.is_sdcc()) &&
         std::all_of(routines.begin(), routines.end(), is_from_c);
}

TestbedOptions testbed_options(const Survey& survey, Cpu cpu, bool is_c) {
  TestbedOptions options{.cpu = cpu,
                         .machine = survey.machine.get(),
                         .bank_copy = survey.bank_copy(),
                         .rom_end = survey.rom_end,
                         .hides_runtime = is_c};
  for (const Segment& segment : survey.image->segments)
    std::copy(segment.bytes.begin(), segment.bytes.end(), options.memory.bytes.begin() + segment.address);
  options.taken = options.memory.is_set = survey.code.loaded;
  for (const Name& name : survey.names) options.taken[name.value] = true;
  if (const std::optional<Span> globals = survey.c_globals()) {
    for (unsigned at = globals->first; at < std::min<std::size_t>(globals->first + globals->size, kAddresses);
         ++at) {
      options.taken[at] = true;
      if (!is_c) continue;
      options.memory.bytes[at] = 0;
      options.memory.is_set[at] = true;
    }
  }
  if (is_6502(cpu) && survey.is_cc65()) {
    const Lookup pointer = survey.table.find(survey.table.defines("c_sp") ? "c_sp" : "sp");
    options.c_stack_pointer = static_cast<Address>(pointer.value);
  }
  return options;
}

bool can_start_a_list(std::string_view meaning) {
  return meaning == "push_front" || meaning == "push_back" || meaning == "insert_sorted" ||
         meaning == "alloc";
}

// Says whether it is good enough to look no further.
bool fit_from(const Context& context, ModelKind model, const Routine& inserter,
              std::span<const Routine* const> routines, std::optional<Fit>& best) {
  for (const std::string_view meaning : inserter.meanings) {
    if (!can_start_a_list(meaning)) continue;
    std::vector<Structure> structures = hypotheses_from(context, model, inserter, meaning);
    structures.resize(
        std::min(structures.size(), model == ModelKind::pool ? kMostPoolLayouts : kMostLayouts));
    for (const Structure& bare : structures) {
      // Of a list that links both ways, only the labels tell the head from the tail.
      const Name* root = model == ModelKind::lists ? context.survey.owner_of(bare.root.low.base) : nullptr;
      const bool is_backward = root != nullptr && root->has(meaning::kBack) && !bare.root_is_tail &&
                               (inserter.meanings.size() > 1 || meaning == "insert_sorted");
      for (const Structure& structure : with_values(context, bare, routines)) {
        if (context.is_spent()) return true;
        Fit fit = bind_routines(context, structure, routines);
        if (is_backward) fit.score -= 1 - kSound;
        // A layout of a few of the nodes or lists may miss a fault, and so look better than the whole.
        if (structure.lists < structures.front().lists) fit.score -= kConvincing;
        if (!structure.caller_supplies && structure.capacity < structures.front().capacity)
          fit.score -= std::max(kConvincing,
                                1 - static_cast<double>(structure.capacity) / structures.front().capacity);
        // The likelier layout stays, unless another is plainly better.
        if (!best || fit.score > best->score + 0.02) best = std::move(fit);
        if (best->worst == 1 && !is_backward) return true;
      }
      if (best->worst >= kSound && !is_backward) return true;
    }
  }
  return best && best->worst >= kConvincing;
}

// With no layout, all that can be said is what one call did.
BoundRoutine tried_alone(const Context& context, const Routine& routine, MemoryUse& memory) {
  BoundRoutine bound{&routine, routine.meanings.front()};
  for (const Influence& each : influences(context, *context.start.memory, routine.entry, {}, {}))
    bound.live.push_back(each.place);
  context.testbed.restore(*context.start.memory);
  const Run run = context.testbed.call(routine.entry, {}, 0, context.most_steps());
  bound.doubt =
      fmt::format("it depends on {}, and wrote {} bytes",
                  place_names(context.survey, context.testbed.cpu(), bound.live), run.written().size());
  if (!can_start_a_list(bound.meaning)) return bound;
  if (!run.returned()) bound.doubt = why_no_return(context.survey, run);
  const auto unset =
      std::find_if(run.accesses.begin(), run.accesses.end(), [](auto& each) { return each.is_unset; });
  if (unset != run.accesses.end()) {
    bound.doubt += fmt::format(". It read {}, which nothing had set; [boot] runs start-up code",
                               context.survey.spell_address(unset->address));
  }
  memory.calls_outside.insert(memory.calls_outside.end(), run.calls_outside.begin(), run.calls_outside.end());
  return bound;
}

void learn_the_rest(const Context& context, Fit& fit, const OnProgress& on_progress, Findings& findings) {
  try_full_pool(context, fit);
  std::vector<BoundRoutine*> all;
  for (std::vector<BoundRoutine>* routines : {&findings.inits, &fit.routines}) {
    for (BoundRoutine& routine : *routines) all.push_back(&routine);
  }
  findings.prototypes = find_prototypes(context, all);
  on_progress("watching nodes come and go");
  const Samples samples = take_samples(context, fit);
  findings.structure = fit.structure;
  findings.routines = fit.routines;
  findings.score = 1 + fit.score;
  findings.shows_fault = samples.shows_fault;
  findings.fields = find_fields(context, fit.structure, samples);
  fit_capacity(context.survey, findings.fields, *findings.structure);
  findings.replies = find_replies(context, fit, samples, findings.fields, findings.prototypes.abi);
  findings.memory = memory_use_of(context, findings, samples);
}

}  // namespace

Findings experiment(const Survey& survey, Cpu cpu, ModelKind model, std::span<const Routine> routines,
                    const OnProgress& on_progress) {
  Findings findings{.cpu = cpu, .model = model, .is_c = are_compiled(survey, cpu, routines)};
  std::vector<const Routine*> inits, others;
  for (const Routine& routine : routines) (routine.is_init() ? inits : others).push_back(&routine);
  if (!survey.image) {
    for (const Routine& routine : routines) {
      (routine.is_init() ? findings.inits : findings.routines)
          .push_back({.routine = &routine,
                      .meaning = routine.meanings.front(),
                      .doubt = "it could not be run without --at"});
    }
    return findings;
  }

  Testbed testbed(testbed_options(survey, cpu, findings.is_c));
  SharedSnapshot power_on = testbed.save();
  if (findings.is_c && survey.has_initialised_globals()) {
    findings.has_booted = testbed.boot(kSdccEntry, static_cast<Address>(survey.table.find("_main").value));
    if (findings.has_booted) power_on = testbed.save();
  }
  on_progress("running init");
  const std::vector<Start> starts = starts_of(survey, testbed, power_on, inits);
  const Start* start = &starts.front();
  std::optional<Fit> best;
  bool is_done = model == ModelKind::map;
  for (const Start& each : starts) {
    for (const Routine* inserter : others) {
      if (is_done) break;
      on_progress("trying " + inserter->label);
      const double before = best ? best->score : -1;
      is_done = fit_from({survey, testbed, each, findings.is_c}, model, *inserter, others, best);
      if (best && best->score != before) start = &each;
    }
  }

  const Context context{survey, testbed, *start, findings.is_c};
  findings.inits = start->routines;
  if (best) {
    learn_the_rest(context, *best, on_progress, findings);
    return findings;
  }
  findings.prototypes = find_prototypes(context, {});
  findings.memory = memory_use_of(context, findings, {});
  for (const Routine* routine : others)
    findings.routines.push_back(tried_alone(context, *routine, findings.memory));
  return findings;
}

}  // namespace listcheck::detail::starter
