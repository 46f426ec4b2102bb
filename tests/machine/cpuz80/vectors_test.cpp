#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <string>

#include "tests/helpers/cpu_vectors.hpp"
#include "tests/machine/cpuz80/cores.hpp"

namespace listcheck::detail {
namespace {

// Collects what differs from the vectors, so that a broken opcode gives a short report.
class Differences {
 public:
  void begin(const CpuVector& vector, FlatBus& bus) {
    vector_ = &vector;
    opcodes_.insert(vector.name.substr(0, vector.name.rfind(' ')));
    bus.forget_accesses();
    for (const VectorByte& cell : vector.initial.ram) bus.memory[cell.address] = cell.byte;
    for (const VectorPort& port : vector.ports)
      if (!port.written) bus.input = port.byte;
  }

  void compare(const char* what, unsigned got, unsigned expected) {
    if (got == expected || ++count_ > kMostShown) return;
    report_ += vector_->name + ": " + what + " is " + std::to_string(got) + ", not " +
               std::to_string(expected) + "\n";
  }

  void compare_register(const char* name, unsigned got) { compare(name, got, vector_->final[name]); }

  void compare_shared(const i8080::Registers& s, const FlatBus& bus) {
    for (const auto& [name, got] : std::initializer_list<std::pair<const char*, unsigned>>{{"pc", s.pc},
                                                                                           {"sp", s.sp},
                                                                                           {"a", s.a},
                                                                                           {"f", s.f},
                                                                                           {"b", s.b},
                                                                                           {"c", s.c},
                                                                                           {"d", s.d},
                                                                                           {"e", s.e},
                                                                                           {"h", s.h},
                                                                                           {"l", s.l}})
      compare_register(name, got);

    const std::vector<VectorByte>& ram = vector_->final.ram;
    for (const VectorByte& cell : ram) compare("memory", bus.memory[cell.address], cell.byte);
    for (const FlatBus::Access& write : bus.writes) {
      const auto is_written = [&](const VectorByte& cell) { return cell.address == write.address; };
      compare("a write elsewhere", std::none_of(ram.begin(), ram.end(), is_written), false);
    }

    compare("port accesses", bus.inputs.size() + bus.outputs.size(), vector_->ports.size());
    for (const VectorPort& port : vector_->ports)
      compare(
          "the port access",
          (port.written ? bus.outputs : bus.inputs) == std::vector{FlatBus::Access{port.address, port.byte}},
          true);
  }

  const std::string& report() const { return report_; }
  std::size_t opcodes() const { return opcodes_.size(); }

 private:
  static constexpr unsigned kMostShown = 20;
  const CpuVector* vector_ = nullptr;
  std::set<std::string> opcodes_;
  std::string report_;
  unsigned count_ = 0;
};

void load_shared(i8080::Registers& s, const VectorState& from) {
  s.pc = from["pc"], s.sp = from["sp"];
  s.a = from["a"], s.f = from["f"], s.b = from["b"], s.c = from["c"];
  s.d = from["d"], s.e = from["e"], s.h = from["h"], s.l = from["l"];
}

Z80State z80_state(const VectorState& from) {
  Z80State s;
  load_shared(s, from);
  s.ix = from["ix"], s.iy = from["iy"], s.wz = from["wz"];
  s.af2 = from["af_"], s.bc2 = from["bc_"], s.de2 = from["de_"], s.hl2 = from["hl_"];
  s.i = from["i"], s.im = from["im"], s.iff1 = from["iff1"], s.iff2 = from["iff2"], s.q = from["q"];
  s.set_r(from["r"]);
  s.last = from["ei"] ? Z80State::Last::ei : from["p"] ? Z80State::Last::read_iff2 : Z80State::Last::other;
  return s;
}

template <class B>
void expect_z80_vectors(const std::string& path, unsigned (*step)(Z80State&, B&)) {
  B bus;
  Differences differences;
  for_each_cpu_vector(path, [&](const CpuVector& vector) {
    differences.begin(vector, bus);
    Z80State s = z80_state(vector.initial);
    differences.compare("T-states", step(s, bus), vector.cycles);
    differences.compare_shared(s, bus);
    for (const auto& [name, got] :
         std::initializer_list<std::pair<const char*, unsigned>>{{"ix", s.ix},
                                                                 {"iy", s.iy},
                                                                 {"wz", s.wz},
                                                                 {"af_", s.af2},
                                                                 {"bc_", s.bc2},
                                                                 {"de_", s.de2},
                                                                 {"hl_", s.hl2},
                                                                 {"i", s.i},
                                                                 {"r", s.r()},
                                                                 {"im", s.im},
                                                                 {"iff1", s.iff1},
                                                                 {"iff2", s.iff2},
                                                                 {"q", s.q},
                                                                 {"ei", s.last == Z80State::Last::ei},
                                                                 {"p", s.last == Z80State::Last::read_iff2}})
      differences.compare_register(name, got);
    differences.compare("illegal", s.halt == Halt::illegal, false);
  });
  EXPECT_EQ(differences.report(), "");
  EXPECT_EQ(differences.opcodes(), 1604u);
}

TEST(Z80, MatchesEveryVector) {
  const auto path = cpu_vector_path("z80");
  if (!path) GTEST_SKIP() << kNoCpuVectors;
  expect_z80_vectors(*path, step_z80);
}

TEST(Z80n, MatchesEveryVectorOfTheZ80) {
  const auto path = cpu_vector_path("z80");
  if (!path) GTEST_SKIP() << kNoCpuVectors;
  expect_z80_vectors(*path, step_z80n);
}

TEST(Sm83, MatchesEveryVector) {
  const auto path = cpu_vector_path("sm83");
  if (!path) GTEST_SKIP() << kNoCpuVectors;
  FlatBus bus;
  Differences differences;
  for_each_cpu_vector(*path, [&](const CpuVector& vector) {
    differences.begin(vector, bus);
    Sm83State s;
    load_shared(s, vector.initial);
    const unsigned cycles = step_sm83(s, bus);
    // The vectors count two idle M-cycles after HALT and STOP.
    const bool waits = vector.name.starts_with("10 ") || vector.name.starts_with("76 ");
    differences.compare("M-cycles", cycles + (waits ? 2 : 0), vector.cycles);
    differences.compare("running", s.halt == Halt::running, !waits);
    differences.compare_shared(s, bus);
  });
  EXPECT_EQ(differences.report(), "");
  EXPECT_EQ(differences.opcodes(), 500u);
}

}  // namespace
}  // namespace listcheck::detail
