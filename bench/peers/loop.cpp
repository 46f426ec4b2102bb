#include "bench/peers/loop.hpp"

#include "bench/peers/rigs.hpp"

int main(int count, char** arguments) {
  return bench::run_loop(count, arguments,
                         [](const char* subject, auto use) { return bench::with_rig(subject, use); });
}
