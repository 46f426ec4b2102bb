// The loop for this list alone, so that it can be built at any size.
#include "bench/peers/loop.hpp"

#include "bench/peers/structs_rig.hpp"

int main(int count, char** arguments) {
  return bench::run_loop(count, arguments, [](const char*, auto use) {
    use.template operator()<bench::StructsRig>();
    return true;
  });
}
