#include "impls/free-used/adapter.hpp"

namespace free_used {

LISTCHECK_SUBJECT(Full<>, "free-used/native", "a free and a used list, linked by pointers, over one pool");
LISTCHECK_SUBJECT(Small<>, "free-used/native/small", "4 nodes");
LISTCHECK_FAULTY_SUBJECT(Full<Fault::stale_tail>, "free-used/native/stale-tail",
                         "removing a list's only node leaves its last pointer");
LISTCHECK_FAULTY_SUBJECT(Small<Fault::stale_tail>, "free-used/native/stale-tail/small", "4 nodes");

}  // namespace free_used
