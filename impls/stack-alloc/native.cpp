#include "impls/stack-alloc/adapter.hpp"

namespace stack_alloc {

LISTCHECK_SUBJECT(Full<>, "stack-alloc/native", "free slots on a stack");
LISTCHECK_SUBJECT(Small<>, "stack-alloc/native/small", "4 nodes");
LISTCHECK_FAULTY_SUBJECT(Full<Fault::zero_when_empty>, "stack-alloc/native/zero-when-empty",
                         "an empty stack gives 0, which is also an index");
LISTCHECK_FAULTY_SUBJECT(Small<Fault::zero_when_empty>, "stack-alloc/native/zero-when-empty/small",
                         "4 nodes");
LISTCHECK_FAULTY_SUBJECT(Full<Fault::double_free>, "stack-alloc/native/double-free",
                         "a second release is caught only when the stack is full");
LISTCHECK_FAULTY_SUBJECT(Small<Fault::double_free>, "stack-alloc/native/double-free/small", "4 nodes");

}  // namespace stack_alloc
