#include "props/unchecked.hpp"

#include <algorithm>

#include "props/names.hpp"
#include "props/recognise.hpp"

namespace listcheck::detail {
namespace {

// Those that mean nothing for the subject's model, so that nobody could describe them.
PropertySet foreign_properties(const SubjectSpec& subject) {
  using enum Property;
  switch (subject.model) {
    case ModelKind::sequence: return {sentinel, root, link_symmetry, ownership, value};
    case ModelKind::table: return {sentinel, root, link_symmetry, order};
    case ModelKind::allocator: return {sentinel, root, link_symmetry, order, count};
    default: return {};
  }
}

PropertySet checked_without_nodes(const SubjectSpec& subject) {
  const auto any_operation = [&](auto test) {
    return std::any_of(subject.operations.begin(), subject.operations.end(),
                       [&](const Operation& each) { return !each.is_left_out && test(each); });
  };
  const bool shows_refusal =
      any_operation([](const Operation& each) { return each.allocates() && each.has_failed; });
  PropertySet checked;
  if (subject.model == ModelKind::allocator) {
    checked = {Property::ownership, Property::value, Property::result};
    checked.add_if(subject.arena.largest || subject.arena.slack, Property::capacity);
    return checked;
  }
  const bool shows_contents = subject.has(Field::value) || subject.has(Field::key);
  checked.add_if(shows_refusal || (shows_contents && !subject.stops_at_capacity()), Property::capacity);
  checked.add_if(shows_contents, subject.has_keys() ? Property::ownership : Property::order);
  checked.add_if(subject.has_keys() && subject.has(Field::value), Property::value);
  checked.add_if(subject.has(Field::live_count), Property::count);
  checked.add_if(any_operation([](const Operation& each) { return each.has_result || each.has_failed; }),
                 Property::result);
  return checked;
}

PropertySet checked_with_nodes(const SubjectSpec& subject) {
  bool shows_refusal = false;
  bool answers = false;
  bool gives_new_nodes = false;
  for (const Operation& operation : subject.operations) {
    if (operation.is_left_out) continue;
    shows_refusal |=
        operation.allocates() && (operation.has_failed || operation.has_result || shows_growth(subject));
    answers |= operation.has_result || operation.has_failed || operation.gives == Gives::nodes;
    gives_new_nodes |= operation.allocates() && operation.has_result;
  }
  const bool has_lists = subject.model != ModelKind::pool;
  const bool shows_order = has_lists && (subject.has(Field::next) || subject.has(Field::entry));
  const bool shows_free =
      subject.has(Field::used) || subject.free == FreeKind::list || subject.free == FreeKind::stack;

  PropertySet checked;
  checked.add_if(subject.reserved != 0, Property::sentinel);
  checked.add_if(shows_refusal && (subject.free < FreeKind::caller || subject.when_full > WhenFull::grow),
                 Property::capacity);
  checked.add_if(has_lists && (subject.has(Field::head) || subject.has(Field::tail)), Property::root);
  checked.add_if(shows_order, Property::order);
  checked.add_if(has_lists && subject.has(Field::prev), Property::link_symmetry);
  checked.add_if(
      shows_free || (shows_order && subject.free >= FreeKind::caller) || (!has_lists && gives_new_nodes),
      Property::ownership);
  checked.add_if(subject.has(Field::value) || subject.has(Field::key) || subject.has_payload,
                 Property::value);
  checked.add_if((has_lists && subject.has(Field::size)) || subject.has(Field::live_count), Property::count);
  checked.add_if(answers, Property::result);
  return checked;
}

}  // namespace

PropertySet checked_properties(const SubjectSpec& subject) {
  const PropertySet always{Property::crash, Property::termination};
  return (always | subject.watched |
          (subject.has_nodes() ? checked_with_nodes(subject) : checked_without_nodes(subject))) -
         subject.skipped;
}

PropertySet unchecked_properties(const SubjectSpec& subject) {
  // These mean nothing for native code, so nobody could describe them.
  const PropertySet of_machines{Property::stack,         Property::stray_write, Property::uninitialised_read,
                                Property::kept_register, Property::cycles,      Property::interrupt};
  return (all_properties() - checked_properties(subject) - foreign_properties(subject) -
          (subject.native ? of_machines : PropertySet{})) |
         subject.skipped;
}

}  // namespace listcheck::detail
