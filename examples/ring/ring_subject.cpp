#include "ring_subject.hpp"

LISTCHECK_SUBJECT(Queues, "ring", "two run queues, each a ring through its header");
