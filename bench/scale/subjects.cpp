// free-used at several sizes: sound/1024, and last-node/1024, in which removing the pool's last node leaks
// it.
#include "impls/free-used/adapter.hpp"

namespace bench {
namespace {

template <int kCapacity>
struct Sized : free_used::Adapter<kCapacity> {
  static inline bool leaks_last_node = false;

  void remove(int, free_used::Node* node) {
    this->objects.used.unlink(node);
    if (!leaks_last_node || node->id != kCapacity - 1) this->objects.free.append(node);
  }
};

template <int kCapacity>
bool offer() {
  using namespace listcheck::detail;
  const auto make = [](const std::string& name) {
    Sized<kCapacity>::leaks_last_node = !name.starts_with("sound");
    return make_native<Sized<kCapacity>>(name);
  };
  const Registration sound(make, false, "sound/" + std::to_string(kCapacity));
  const Registration faulty(make, true, "last-node/" + std::to_string(kCapacity));
  return true;
}

[[maybe_unused]] const bool kAreOffered = offer<127>() && offer<1024>() && offer<10000>() && offer<65535>();

}  // namespace
}  // namespace bench
