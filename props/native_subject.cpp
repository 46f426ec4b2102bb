#include <fmt/core.h>

#include <algorithm>
#include <listcheck/detail/native_subject.hpp>
#include <new>
#include <utility>

#include "models/nouns.hpp"
#include "models/operations.hpp"
#include "props/globals.hpp"
#include "props/names.hpp"
#include "props/native/lines.hpp"
#include "props/native/sanitizer.hpp"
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

std::align_val_t alignment_of(const CommonMembers& members) {
  return std::align_val_t(std::max(members.alignment, alignof(Line)));
}

}  // namespace

NativeSubject::NativeSubject(const std::string& name, const Shape& shape, const CommonMembers& members)
    : members_(members), tolerated_(shape.tolerates) {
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
           .has_destructor = members.destroy != nullptr,
           .native = true,
           .skipped = parse_skipped(shape.skip, name)};
  find_user_globals();
  visited_.reserve(2 * shape.capacity + 1);
  storage_ = ::operator new(members_.size, alignment_of(members_));
}

NativeSubject::~NativeSubject() {
  NativeSubject::tear_down();
  unpoison(storage_, members_.size);
  ::operator delete(storage_, alignment_of(members_));
}

void NativeSubject::finish_spec() {
  if (spec_.operations.empty()) throw InputError(spec_.name, "the adapter has no operation");
  for (const auto& [setting, fault] :
       {std::pair("shape.when_full: ", fault_in_when_full(spec_)),
        std::pair("shape.start: ", fault_in_start(spec_)), std::pair("shape.ties: ", fault_in_ties(spec_))}) {
    if (!fault.empty()) throw InputError(spec_.name, setting + fault);
  }
  spec_.has_payload = !payloads_.empty();
  for (Operation& operation : spec_.operations) operation.has_requires = members_.admits != nullptr;
  spec_.watched.add_if(members_.invariant != nullptr || members_.ensures != nullptr, Property::assertion);
  for (const Binding& binding : bindings_)
    spec_.watched.add_if(binding.ensures_failed != nullptr, Property::assertion);
  handles_.nodes.resize(spec_.capacity + spec_.reserved);
  handles_.nulls.resize(spec_.lists);

  std::vector<std::string>& assumptions = spec_.assumptions;
  if (spec_.operations.front().has_requires)
    assumptions.emplace_back("an operation runs only when admits() is true");
  const bool is_on_heap = spec_.free == FreeKind::heap;
  // An allocator's bound is seldom met, and its report says when it was.
  if (spec_.stops_at_capacity() && spec_.free != FreeKind::caller && spec_.model != ModelKind::allocator)
    assumptions.push_back("at most " + counted_slots(spec_.capacity, spec_) + " live at once");
  if (is_on_heap && !spec_.has(Field::live_count)) assumptions.emplace_back("no node is leaked");
  if (spec_.allow_stale_tail) assumptions.emplace_back("an empty list's tail may hold anything");
  for (const std::string& name : names_of(spec_.skipped)) assumptions.push_back(name + " is skipped");
  if (members_.init_has_result) assumptions.emplace_back("the result of init is right; it is unchecked");
}

void NativeSubject::note_unused(const Shape& shape, AdapterExtras extras) {
  std::erase_if(extras.unread_results, [&](const std::string& name) {
    return std::any_of(spec_.operations.begin(), spec_.operations.end(),
                       [&](const Operation& each) { return each.name == name && !each.origin.empty(); });
  });
  for (std::string& unused : unused_members(spec_, shape, members_, extras))
    spec_.assumptions.push_back(std::move(unused));
}

void NativeSubject::renew_adapter() {
  tear_down();
  restore_user_globals();
  unpoison(storage_, members_.size);
  std::memset(storage_, 0, members_.size);
  members_.construct(storage_);
  has_adapter_ = true;
  if (members_.init != nullptr) members_.init(storage_);
}

void NativeSubject::tear_down() {
  if (std::exchange(has_adapter_, false) && members_.destroy != nullptr) members_.destroy(storage_);
}

Outcome NativeSubject::apply(const Call& call) {
  Outcome outcome = perform(call, call.operation);
  if (members_.destructions != nullptr) {
    enter("destructions()");
    outcome.destroyed = leave_with(members_.destructions(storage_));
  }
  return outcome;
}

Context NativeSubject::context(const Call& call) const {
  Context context{.operation = spec_.operations[call.operation].name,
                  .node = call[Variable::node],
                  .live = call.live,
                  .length = call.length};
  if (spec_.model == ModelKind::allocator) {
    context.size = call.size();
    context.old_size = call.key();
    return context;
  }
  context.value = call.value();
  context.key = call.key();
  if (spec_.has_nodes()) {
    context.list = static_cast<int>(call.list());
    context.from = static_cast<int>(call.from());
    context.at = call[Variable::at];
  } else {
    context.position = static_cast<std::uint32_t>(call.position());
  }
  return context;
}

bool NativeSubject::admits(const Call& call) {
  enter("admits()");
  return leave_with(members_.admits(storage_, context(call)));
}

// Out of range, it files the key somewhere, and a map's own buckets disagree.
std::uint32_t NativeSubject::bucket(Word key) {
  if (members_.bucket == nullptr) return 0;
  enter("bucket", key);
  const std::uint32_t bucket = leave_with(members_.bucket(storage_, key));
  return bucket < spec_.lists ? bucket : bucket % spec_.lists;
}

bool NativeSubject::holds(const char* assertion, auto test) {
  enter(broken_assertion_ = assertion);
  return leave_with(test());
}

bool NativeSubject::assertions_hold(const Call* call, bool refused, const Census& census) {
  if (members_.invariant != nullptr && !holds("invariant()", [&] { return members_.invariant(storage_); }))
    return false;
  if (call == nullptr) return true;
  const std::function<bool()>& ensures_failed = bindings_[call->operation].ensures_failed;
  if (refused && ensures_failed && !holds("ensures_failed", std::cref(ensures_failed))) return false;
  if (members_.ensures == nullptr || call->misuse) return true;
  Context after = context(*call);
  after.live = census.live();
  after.length = census.length(call->list());
  after.failed = refused;
  return holds("ensures()", [&] { return members_.ensures(storage_, after); });
}

void NativeSubject::fill_payload(Slot slot) {
  std::size_t offset = 0;
  for (const auto& payload : payloads_) {
    for (std::uint8_t& byte : payload(handles_.nodes[slot])) byte = payload_byte(slot, offset++);
  }
}

bool NativeSubject::payloads_hold(const Census& census) {
  for (std::uint32_t slot = 0; slot < spec_.capacity; ++slot) {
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
