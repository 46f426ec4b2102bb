// Tells a subject's signals from its user's. A child has a process group of its own, so a terminal's signals
// reach only the parent, and a subject's kill(0) only the child.
#pragma once

#include <sys/types.h>

namespace listcheck::detail {

// As fork. In the child, each signal that the subject raises has its usual effect, whatever the parent
// ignores or blocks. Ctrl-Z stops the child along with its parent, until forget_child.
pid_t fork_apart();
void forget_child(pid_t id);

// Whether the subject in this child has set an alarm that would end it within a second.
bool is_alarm_due();
void cancel_alarm();
// Such an alarm would otherwise go off in some later trace, or never.
void raise_due_alarm();

}  // namespace listcheck::detail
