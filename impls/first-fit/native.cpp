#include "impls/first-fit/adapter.hpp"

namespace first_fit {

LISTCHECK_SUBJECT(Full, "first-fit/native", "blocks of any size, from a free list in address order");
LISTCHECK_SUBJECT(Small, "first-fit/native/small", "36 bytes");

}  // namespace first_fit
