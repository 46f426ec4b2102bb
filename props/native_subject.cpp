#include <fmt/core.h>

#include <algorithm>
#include <listcheck/detail/native_subject.hpp>
#include <new>

#include "models/operations.hpp"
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
    : tolerated_(shape.tolerates), size_(size), alignment_(std::max<std::size_t>(alignment, kChunkBytes)) {
  spec_ = {.name = name,
           .capacity = shape.capacity,
           .lists = shape.lists,
           .links = shape.links,
           .order = shape.order,
           .ties = shape.ties,
           .reuse = shape.reuse,
           .duplicates = shape.duplicates,
           .when_full = shape.when_full,
           .start = shape.start,
           .value_bits = shape.value_bits,
           .key_bits = shape.key_bits,
           .value_from_subject = shape.value_from_subject,
           .allow_stale_tail = shape.allow_stale_tail,
           .native = true,
           .skipped = parse_skipped(shape.skip, name)};
  find_user_globals();
  visited_.reserve(2 * shape.capacity + 1);
  storage_ = ::operator new(size_, std::align_val_t(alignment_));
}

NativeSubject::~NativeSubject() {
  unpoison(storage_, size_);
  ::operator delete(storage_, std::align_val_t(alignment_));
}

void NativeSubject::finish_spec(const Shape& shape, AdapterExtras extras) {
  if (spec_.operations.empty()) throw InputError(spec_.name, "the adapter has no operation");
  for (const auto& [setting, fault] :
       {std::pair("shape.when_full: ", fault_in_when_full(spec_)),
        std::pair("shape.start: ", fault_in_start(spec_)), std::pair("shape.ties: ", fault_in_ties(spec_))}) {
    if (!fault.empty()) throw InputError(spec_.name, setting + fault);
  }
  std::erase_if(extras.unread_results, [&](const std::string& name) {
    return std::any_of(spec_.operations.begin(), spec_.operations.end(),
                       [&](const Operation& each) { return each.name == name && !each.origin.empty(); });
  });
  spec_.has_payload = !payloads_.empty();
  for (const Binding& binding : bindings_)
    spec_.watched.add_if(binding.ensures_failed != nullptr, Property::assertion);
  handles_.nodes.resize(spec_.capacity + spec_.reserved);
  handles_.nulls.resize(spec_.lists);

  std::vector<std::string>& assumptions = spec_.assumptions;
  if (spec_.operations.front().has_requires)
    assumptions.emplace_back("an operation runs only when admits() is true");
  const bool is_on_heap = spec_.free == FreeKind::heap;
  if (spec_.stops_at_capacity() && spec_.free != FreeKind::caller)
    assumptions.push_back("at most " + counted(spec_.capacity, "node") + " live at once");
  if (is_on_heap && !spec_.has(Field::live_count)) assumptions.emplace_back("no node is leaked");
  if (spec_.allow_stale_tail) assumptions.emplace_back("an empty list's tail may hold anything");
  for (const std::string& name : names_of(spec_.skipped)) assumptions.push_back(name + " is skipped");
  for (std::string& unused : unused_members(spec_, shape, extras)) assumptions.push_back(std::move(unused));
}

void NativeSubject::wipe() {
  restore_user_globals();
  unpoison(storage_, size_);
  std::memset(storage_, 0, size_);
}

Context NativeSubject::context(const Call& call) const {
  return {spec_.operations[call.operation].name,
          static_cast<int>(call.list()),
          static_cast<int>(call.from()),
          call[Variable::node],
          call[Variable::at],
          call.value(),
          call.key(),
          call.live,
          call.length};
}

void NativeSubject::fill_payload(Slot slot) {
  std::size_t offset = 0;
  for (const auto& payload : payloads_) {
    for (std::uint8_t& byte : payload(handles_.nodes[slot])) byte = payload_byte(slot, offset++);
  }
}

bool NativeSubject::payloads_hold(const Census& census) {
  for (Slot slot = 0; slot < spec_.capacity; ++slot) {
    std::size_t offset = 0;
    for (std::size_t part = 0; census.is_live(slot) && part < payloads_.size(); ++part) {
      for (const std::uint8_t byte : payloads_[part](handles_.nodes[slot])) {
        if (byte == payload_byte(slot, offset++)) continue;
        payload_damage_ = fmt::format("byte {} of the payload of node {} changed from ${:02X} to ${:02X}",
                                      offset - 1, census.label(slot), payload_byte(slot, offset - 1), byte);
        return false;
      }
    }
  }
  return true;
}

std::string NativeSubject::explain(Property property) {
  if (property == Property::value) return payload_damage_;
  return std::string("the adapter's ") + broken_assertion_ + " is false";
}

}  // namespace listcheck::detail
