#include "machine/starter/start.hpp"

#include <algorithm>
#include <tuple>

#include "machine/starter/inputs.hpp"
#include "machine/symbols/words.hpp"

namespace listcheck::detail::starter {
namespace {

using namespace meaning;

constexpr std::uint32_t kMostInitSteps = 400'000;
constexpr std::size_t kMostHeaders = 32, kMostStarts = 4;
constexpr unsigned kMostListsToInit = 16;
constexpr unsigned kLargestRecord = 0x80;

// How far the call reaches above the address that it is given there; 0 if that is no address to it.
unsigned reach_through(const Context& context, Entry routine, const Port& port) {
  if (!port.high) return 0;
  // With a low byte that is not 0, so that only the true low half passes.
  const Address address = context.testbed.spare() + kLargestRecord;
  const Binding binding{{{Variable::list, port, {address}}}};
  context.testbed.restore(*context.start.memory);
  const Run run = context.testbed.call(routine, binding.settings({}), 0, context.most_steps());
  unsigned reach = 0;
  for (const Access& access : run.accesses) {
    const unsigned offset = static_cast<Address>(access.address - address);
    if (offset < kLargestRecord) reach = std::max(reach, offset + 1);
  }
  return reach;
}

void run_init(Testbed& testbed, const Survey& survey, BoundRoutine bound, Start& start) {
  testbed.restore(*start.memory);
  for (unsigned list = 0; list < (bound.binding.inputs.empty() ? 1 : start.lists); ++list) {
    Arguments arguments;
    arguments[Variable::list] = list;
    Run run = testbed.call(bound.routine->entry, bound.binding.settings(arguments), 0, kMostInitSteps);
    if (!run.returned()) bound.doubt = why_no_return(survey, run);
    for (const Address address : run.written()) start.written[address] = true;
    bound.popped = run.popped;
    start.runs.push_back(std::move(run));
  }
  start.memory = testbed.save();
  start.routines.push_back(std::move(bound));
}

// An array of headers, or several variables in a row.
unsigned headers_from(const Survey& survey, const Name& name, unsigned size) {
  if (name.extent > size) return name.extent % size == 0 ? std::min(name.extent / size, kMostListsToInit) : 1;
  unsigned count = 1;
  for (; name.extent == size && count < kMostListsToInit; ++count) {
    const Name* next = survey.label_at(static_cast<Address>(name.value + count * size));
    if (next == nullptr || next->extent != size) break;
  }
  return count;
}

// Adds the routine to `start`, in each way that it might be called.
void extend(const Survey& survey, Testbed& testbed, const Start& start, const Routine& routine,
            std::vector<Start>& starts) {
  const Context context{survey, testbed, start};
  BoundRoutine bound{&routine, "init"};
  std::vector<Place> selectors;
  for (const Influence& each : influences(context, *start.memory, routine.entry, {}, {})) {
    bound.live.push_back(each.place);
    if (each.selects) selectors.push_back(each.place);
  }
  for (const Port& port : wide_ports(testbed.cpu(), selectors, true)) {
    const unsigned size = selectors.size() == 2 ? reach_through(context, routine.entry, port) : 0;
    if (size == 0) continue;
    const std::size_t before = starts.size();
    for (const Name* name : header_candidates(survey, start.written)) {
      if (starts.size() == before + kMostStarts) break;
      if (start.written[name->value] || (name->extent != 0 && name->extent < size)) continue;
      Start& each = starts.emplace_back(start);
      each.headers = {name->value, static_cast<int>(size)};
      each.lists = headers_from(survey, *name, size);
      bound.binding.inputs = {{Variable::list, port, each.headers}};
      run_init(testbed, survey, bound, each);
    }
    if (starts.size() > before) return;
  }
  if (!selectors.empty())
    bound.doubt = "it depends on " + place_names(survey, testbed.cpu(), selectors) + "; say what goes there";
  run_init(testbed, survey, bound, starts.emplace_back(start));
}

}  // namespace

std::vector<const Name*> header_candidates(const Survey& survey, const AddressSet& written) {
  std::vector<const Name*> names;
  for (const Name& name : survey.names) {
    const bool is_new = names.empty() || names.back()->value != name.value;
    if (name.use == Name::Use::variable && name.value >= survey.rom_end && is_new) names.push_back(&name);
  }
  const bool is_cc65 = survey.is_cc65();
  const auto merit = [&](const Name* name) {
    const bool is_of_runtime = is_cc65 && !last_part(name->text).starts_with('_');
    return std::tuple(!is_of_runtime, written[name->value], name->has(kFront | kList) && !name->has(kFree),
                      name->in_family);
  };
  std::stable_sort(names.begin(), names.end(), [&](auto a, auto b) { return merit(a) > merit(b); });
  names.resize(std::min(names.size(), kMostHeaders));
  return names;
}

bool is_pointer(const Context& context, Entry routine, const Port& port) {
  return reach_through(context, routine, port) != 0;
}

std::vector<Start> starts_of(const Survey& survey, Testbed& testbed, const SharedSnapshot& power_on,
                             std::span<const Routine* const> routines) {
  std::vector<Start> starts{{power_on}};
  for (const Routine* routine : routines) {
    std::vector<Start> further;
    for (const Start& start : starts) extend(survey, testbed, start, *routine, further);
    further.resize(std::min(further.size(), kMostStarts));
    starts = std::move(further);
  }
  return starts;
}

}  // namespace listcheck::detail::starter
