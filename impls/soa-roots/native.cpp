#include "impls/soa-roots/adapter.hpp"

namespace soa_roots {

LISTCHECK_SUBJECT(Full<>, "soa-roots/native", "a list per object type, over a structure of arrays");
LISTCHECK_SUBJECT(Small<>, "soa-roots/native/small", "4 nodes in 2 lists");
LISTCHECK_FAULTY_SUBJECT(Full<Fault::spins_when_full>, "soa-roots/native/spins-when-full",
                         "the scan for a free slot has no way out");
LISTCHECK_FAULTY_SUBJECT(Small<Fault::spins_when_full>, "soa-roots/native/spins-when-full/small",
                         "4 nodes in 2 lists");
LISTCHECK_FAULTY_SUBJECT(Full<Fault::trusts_type>, "soa-roots/native/trusts-type",
                         "removal believes the type that it is given");
LISTCHECK_FAULTY_SUBJECT(Small<Fault::trusts_type>, "soa-roots/native/trusts-type/small",
                         "4 nodes in 2 lists");

}  // namespace soa_roots
