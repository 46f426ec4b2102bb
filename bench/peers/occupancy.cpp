// How full listcheck's own search keeps a bundled subject, to set beside the peers: bench_occupancy SUBJECT
#include <cstdio>
#include <listcheck/detail/catalog.hpp>

#include "bench/peers/score.hpp"
#include "search/generate/generator.hpp"

int main(int count, char** arguments) {
  using namespace listcheck::detail;
  for (const CatalogEntry& entry : catalog()) {
    if (count != 2 || entry.name != arguments[1]) continue;
    const std::unique_ptr<Subject> subject = entry.make(entry.name);
    Checker checker(*subject);
    Generator generator(checker);
    for (std::uint64_t index = 0; bench::cpu_seconds() < 0.5; ++index) {
      checker.start();
      const std::uint32_t length = generator.begin(draw_plan(1, index));
      for (std::uint32_t place = 0; place < length; ++place) {
        Step step;
        generator.next(step);
        bench::score.begin_step(static_cast<int>(checker.model().pool().live()));
        if (!checker.run(step, place).broken.empty()) return 1;
      }
    }
    bench::report_totals();
    return 0;
  }
  std::fputs("usage: bench_occupancy SUBJECT\n", stderr);
  return 2;
}
