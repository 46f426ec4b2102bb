#include "impls/ring/adapter.hpp"

namespace ring {

LISTCHECK_SUBJECT(Full, "ring/native", "a keyboard's ring buffer");
LISTCHECK_SUBJECT(Small, "ring/native/small", "4 bytes");

}  // namespace ring
