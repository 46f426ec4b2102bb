#include <algorithm>
#include <listcheck/detail/actions.hpp>
#include <listcheck/detail/native_subject.hpp>
#include <new>

#include "props/globals.hpp"
#include "props/names.hpp"
#include "props/unused_members.hpp"
#include "support/errors.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

PropertySet parse_skipped(std::string_view names, const std::string& subject) {
  PropertySet skipped;
  while (!names.empty()) {
    const std::string_view name = names.substr(0, names.find_first_of(", "));
    names.remove_prefix(std::min(names.size(), name.size() + 1));
    if (name.empty()) continue;
    const std::optional<Property> property = find_property(lower_case(name));
    if (!property) {
      throw InputError(subject, "shape.skip names no property " + in_quotes(name) +
                                    did_you_mean(name, names_of(all_properties())));
    }
    if (*property <= Property::termination)
      throw InputError(subject, "shape.skip cannot skip " + in_quotes(name));
    skipped.add(*property);
  }
  return skipped;
}

}  // namespace

NativeSubject::NativeSubject(const std::string& name, const Shape& shape, std::size_t size,
                             std::size_t alignment)
    : size_(size), alignment_(std::max<std::size_t>(alignment, kChunkBytes)) {
  description_ = {.name = name,
                  .capacity = shape.capacity,
                  .lists = shape.lists,
                  .links = shape.links,
                  .order = shape.order,
                  .ties = shape.ties,
                  .reuse = shape.reuse,
                  .duplicates = shape.duplicates,
                  .value_bits = shape.value_bits,
                  .key_bits = shape.key_bits,
                  .value_from_subject = shape.value_from_subject,
                  .allow_stale_tail = shape.allow_stale_tail,
                  .native = true,
                  .skipped = parse_skipped(shape.skip, name)};
  find_user_globals();
  visited_.reserve(shape.capacity + 1);
  storage_ = ::operator new(size_, std::align_val_t(alignment_));
}

NativeSubject::~NativeSubject() {
  unpoison(storage_, size_);
  ::operator delete(storage_, std::align_val_t(alignment_));
}

void NativeSubject::add_operation(Operation operation, Misuse tolerates) {
  operation.name = facts(operation.action).name;
  if (operation.action == Action::remove || operation.action == Action::free) operation.tolerates = tolerates;
  description_.operations.push_back(std::move(operation));
}

void NativeSubject::note_if_never_run(Action action) {
  const std::string name(facts(action).name);
  const auto has_the_name = [&](const Operation& operation) { return operation.name == name; };
  if (std::any_of(description_.operations.begin(), description_.operations.end(), has_the_name)) return;
  const std::string assumption = "the adapter's " + name + " is a helper: it is no operation of this model";
  std::vector<std::string>& assumptions = description_.assumptions;
  if (std::find(assumptions.begin(), assumptions.end(), assumption) == assumptions.end())
    assumptions.push_back(assumption);
}

void NativeSubject::finish_description(const Shape& shape, const AdapterExtras& extras) {
  handles_.nodes.resize(description_.capacity + description_.reserved);
  handles_.nulls.resize(description_.lists);

  std::vector<std::string>& assumptions = description_.assumptions;
  if (description_.operations.front().has_requires)
    assumptions.emplace_back("an operation runs only when admits() is true");
  const bool is_on_heap = description_.free == FreeKind::heap;
  if (is_on_heap || description_.skipped.has(Property::capacity))
    assumptions.push_back("at most " + counted(description_.capacity, "node") + " live at once");
  if (is_on_heap && !description_.has(Field::live_count)) assumptions.emplace_back("no node is leaked");
  if (description_.allow_stale_tail) assumptions.emplace_back("an empty list's tail may hold anything");
  for (const std::string& name : names_of(description_.skipped)) assumptions.push_back(name + " is skipped");
  for (std::string& unused : unused_members(description_, shape, extras))
    assumptions.push_back(std::move(unused));
}

void NativeSubject::wipe() {
  restore_user_globals();
  unpoison(storage_, size_);
  std::memset(storage_, 0, size_);
}

Context NativeSubject::context(const Call& call) const {
  return {description_.operations[call.operation].name,
          static_cast<int>(call.list),
          static_cast<int>(call.from),
          call.node,
          call.at,
          call.value,
          call.key,
          call.live,
          call.length};
}

std::string NativeSubject::explain(Property) {
  return std::string("the adapter's ") + broken_assertion_ + " is false";
}

}  // namespace listcheck::detail
