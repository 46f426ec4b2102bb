// Reads the SingleStepTests vectors: gzipped JSON, one case a line. Link with ZLIB::ZLIB.
//
//   const auto path = cpu_vector_path("6502");
//   if (!path) GTEST_SKIP() << kNoCpuVectors;
//   for_each_cpu_vector(*path, [&](const CpuVector& vector) { ... vector.initial["pc"] ... });
#pragma once

#include <zlib.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace listcheck::detail {

inline constexpr const char* kNoCpuVectors = "LISTCHECK_VECTORS does not name a folder of CPU vectors";

struct VectorByte {
  std::uint16_t address;
  std::uint8_t byte;
};

struct VectorPort {
  std::uint16_t address;
  std::uint8_t byte;
  bool written;
};

class VectorState {
 public:
  std::vector<VectorByte> ram;

  // The register of that name: "pc", "af_", "iff1".
  unsigned operator[](const char* name) const {
    const std::uint64_t key = key_of(name);
    for (unsigned i = 0; i < count_; ++i) {
      if (keys_[i] == key) return values_[i];
    }
    throw std::runtime_error(std::string("the vector has no register ") + name);
  }

 private:
  friend class CpuVectorParser;
  static constexpr unsigned kMostRegisters = 32;

  // Names are short, so a name is a number: an unoptimised build reads 100,000 cases in a moment.
  static constexpr std::uint64_t key_of(const char* name) {
    std::uint64_t key = 0;
    for (; *name != '\0' && *name != '"'; ++name) key = key << 8 | static_cast<std::uint8_t>(*name);
    return key;
  }

  std::uint64_t keys_[kMostRegisters] = {};
  unsigned values_[kMostRegisters] = {};
  unsigned count_ = 0;
};

struct CpuVector {
  std::string name;  // starts with the opcode's bytes in hex
  VectorState initial, final;
  std::vector<VectorPort> ports;
  unsigned cycles = 0;
};

class CpuVectorParser {
 public:
  explicit CpuVectorParser(const char* line) : line_(line), at_(line) {}

  void parse(CpuVector& vector) {
    vector.ports.clear();
    expect('{');
    do {
      switch (key()) {
        case VectorState::key_of("name"): {
          const char* start = string();
          vector.name.assign(start, at_ - 1);
          break;
        }
        case VectorState::key_of("initial"): state(vector.initial); break;
        case VectorState::key_of("final"): state(vector.final); break;
        case VectorState::key_of("ports"): ports(vector.ports); break;
        case VectorState::key_of("cycles"): vector.cycles = number(); break;
        default: fail();
      }
    } while (take(','));
    expect('}');
  }

 private:
  [[noreturn]] void fail() const { throw std::runtime_error(std::string("not a CPU vector: ") + line_); }

  bool take(char c) {
    while (*at_ == ' ') ++at_;
    if (*at_ != c) return false;
    ++at_;
    return true;
  }

  void expect(char c) {
    if (!take(c)) fail();
  }

  unsigned number() {
    while (*at_ == ' ') ++at_;
    if (*at_ < '0' || *at_ > '9') fail();
    unsigned value = 0;
    for (; *at_ >= '0' && *at_ <= '9'; ++at_) value = value * 10 + (*at_ - '0');
    return value;
  }

  const char* string() {
    expect('"');
    const char* start = at_;
    while (*at_ != '"' && *at_ != '\0') ++at_;
    expect('"');
    return start;
  }

  std::uint64_t key() {
    const std::uint64_t name = VectorState::key_of(string());
    expect(':');
    return name;
  }

  // An array of [address, byte, ...]; `rest` takes each from after its byte.
  template <class Rest>
  void accesses(Rest rest) {
    expect('[');
    while (take('[')) {
      const auto address = static_cast<std::uint16_t>(number());
      expect(',');
      rest(address, static_cast<std::uint8_t>(number()));
      expect(']');
      take(',');
    }
    expect(']');
  }

  void ports(std::vector<VectorPort>& into) {
    accesses([&](std::uint16_t address, std::uint8_t byte) {
      expect(',');
      into.push_back({address, byte, *string() == 'w'});
    });
  }

  void state(VectorState& into) {
    constexpr std::uint64_t kRam = VectorState::key_of("ram");
    into.count_ = 0;
    into.ram.clear();
    expect('{');
    do {
      const std::uint64_t name = key();
      if (name == kRam) {
        accesses([&](std::uint16_t address, std::uint8_t byte) { into.ram.push_back({address, byte}); });
      } else {
        if (into.count_ == VectorState::kMostRegisters) fail();
        into.keys_[into.count_] = name;
        into.values_[into.count_++] = number();
      }
    } while (take(','));
    expect('}');
  }

  const char* line_;
  const char* at_;
};

// The file for "6502", "65c02", "z80" or "sm83", if the vectors are at hand.
inline std::optional<std::string> cpu_vector_path(const std::string& cpu) {
  const char* folder = std::getenv("LISTCHECK_VECTORS");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return std::string(folder) + "/" + cpu + ".jsonl.gz";
}

// Gives the number of cases.
template <class Visit>
std::size_t for_each_cpu_vector(const std::string& path, Visit visit) {
  constexpr int kLongestLine = 8192;
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw std::runtime_error("cannot open " + path);
  std::size_t cases = 0;
  CpuVector vector;
  for (char line[kLongestLine]; gzgets(file.get(), line, kLongestLine) != nullptr; ++cases) {
    CpuVectorParser(line).parse(vector);
    visit(static_cast<const CpuVector&>(vector));
  }
  return cases;
}

}  // namespace listcheck::detail
