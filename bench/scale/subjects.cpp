// free-used at several sizes, such as last-node/1024. Removing the pool's last node leaks it.
#include "impls/free-used/adapter.hpp"

namespace bench {

template <int kCapacity>
struct Leaking : free_used::Adapter<kCapacity> {
  void remove(int, free_used::Node* node) {
    this->objects.used.unlink(node);
    if (node->id != kCapacity - 1) this->objects.free.append(node);
  }
};

LISTCHECK_FAULTY_SUBJECT(Leaking<127>, "last-node/127");
LISTCHECK_FAULTY_SUBJECT(Leaking<1024>, "last-node/1024");
LISTCHECK_FAULTY_SUBJECT(Leaking<10000>, "last-node/10000");
LISTCHECK_FAULTY_SUBJECT(Leaking<65535>, "last-node/65535");

}  // namespace bench
