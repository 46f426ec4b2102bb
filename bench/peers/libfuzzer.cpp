// A plain libFuzzer target, which decodes bytes into moves: bench_libfuzzer --subject=SUBJECT [libFuzzer's
// flags]
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "bench/peers/rigs.hpp"
#include "bench/peers/score.hpp"

namespace bench {
namespace {

void (*run_input)(const std::uint8_t*, std::size_t) = nullptr;

// Leans toward growth, and makes clearing rare.
template <class Model>
std::uint8_t kind_of(std::uint8_t byte) {
  return byte < 160   ? Model::kRising[byte & 15]
         : byte < 248 ? Model::kFalling[byte & 15]
                      : byte % Model::kKinds;
}

template <class Rig>
void run_bytes(const std::uint8_t* bytes, std::size_t size) {
  using Model = typename Rig::Model;
  constexpr std::size_t kMoveBytes = 1 + Model::kPickBytes + Model::kArgumentBytes;
  const auto rig = std::make_unique<Rig>();
  Model model;
  score.length = 0;
  for (; size >= kMoveBytes; bytes += kMoveBytes, size -= kMoveBytes) {
    Move move{kind_of<Model>(bytes[0])};
    std::memcpy(&move.pick, bytes + 1, Model::kPickBytes);
    std::memcpy(&move.argument, bytes + 1 + Model::kPickBytes, Model::kArgumentBytes);
    if (!model.allows(move)) continue;
    score.begin_step(live_in(*rig, model));
    if (answers_rightly(*rig, model, move) && rig->matches(model)) continue;
    report_failure();
    std::abort();
  }
}

}  // namespace
}  // namespace bench

// libFuzzer ignores a flag with two dashes, and hands it on to the processes that it starts.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  using namespace bench;
  constexpr std::string_view kFlag = "--subject=";
  const std::string_view first = *count > 1 ? (*arguments)[1] : "";
  if (!first.starts_with(kFlag) ||
      !with_rig(first.substr(kFlag.size()), []<class Rig>() { run_input = run_bytes<Rig>; })) {
    std::fputs("usage: bench_libfuzzer --subject=SUBJECT [libFuzzer's flags]\n", stderr);
    std::exit(2);
  }
  std::atexit(report_totals);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  bench::run_input(bytes, size);
  return 0;
}
