#include "props/unchecked.hpp"

#include "props/names.hpp"
#include "props/recognise.hpp"

namespace listcheck::detail {

PropertySet checked_properties(const SubjectSpec& subject) {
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

  PropertySet checked = subject.watched;
  checked.add(Property::crash);
  checked.add(Property::termination);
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
  return checked - subject.skipped;
}

PropertySet unchecked_properties(const SubjectSpec& subject) {
  // These mean nothing for native code, so nobody could describe them.
  const PropertySet of_machines{Property::stack,         Property::stray_write, Property::uninitialised_read,
                                Property::kept_register, Property::cycles,      Property::interrupt};
  return (all_properties() - checked_properties(subject) - (subject.native ? of_machines : PropertySet{})) |
         subject.skipped;
}

}  // namespace listcheck::detail
