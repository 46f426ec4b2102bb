#include "impls/hash/adapter.hpp"

namespace hash {

LISTCHECK_SUBJECT(Full, "hash/native", "512 doubly linked chains, chosen by the key's low bits");
LISTCHECK_SUBJECT(Small, "hash/native/small", "4 nodes in 2 buckets");

}  // namespace hash
