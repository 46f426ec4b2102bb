#include "machine/run/dataflow.hpp"

#include <algorithm>

#include "support/random.hpp"

namespace listcheck::detail {
namespace {

using namespace operand;
using Values = std::array<std::uint8_t, kCount>;
using Kind = Dataflow::Result::Kind;

constexpr std::uint16_t kOrigin = 0x4321;
constexpr std::size_t kOpcodes = 0x700;

// All that an instruction does but for the values that it leaves.
struct Course {
  std::uint32_t cycles = 0;
  Number pc = 0, sp = 0;
  Halt halt = Halt::running;
  std::uint8_t read_count = 0, write_count = 0;
  std::array<std::uint16_t, 3> reads{}, writes{};
  std::optional<BusWrite> port;

  bool operator==(const Course&) const = default;
};

struct Sample {
  Values in{}, out{};
  Course course;
};

}  // namespace

std::vector<Register> parts_of(Cpu cpu) {
  using namespace slot;
  std::vector<Register> parts;
  const auto add_flags = [&parts](std::uint8_t pair, std::array<std::string_view, 8> names) {
    for (std::size_t bit = 0; bit < names.size(); ++bit) {
      if (!names[bit].empty()) parts.push_back({names[bit], pair, static_cast<std::uint8_t>(bit), 1});
    }
  };
  const auto add_named = [&](std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) parts.push_back(*find_register(cpu, name));
  };
  if (is_6502(cpu)) {
    add_flags(kP, {"carry", "zero", "p", "p", "", "", "overflow", "negative"});
    add_named({"a", "x", "y"});
    return parts;
  }
  if (cpu == Cpu::sm83) {
    add_flags(kAf, {"", "", "", "", "carry", "f", "negative", "zero"});
    add_named({"a", "b", "c", "d", "e", "h", "l"});
    return parts;
  }
  add_flags(kAf, {"carry", "f", "overflow", "f", "f", "f", "zero", "negative"});
  add_named({"a", "b", "c", "d", "e", "h", "l", "ixh", "ixl", "iyh", "iyl", "i"});
  add_flags(kAf2, {"af2", "af2", "af2", "af2", "af2", "af2", "af2", "af2"});
  for (const std::string_view name : {"af2", "bc2", "de2", "hl2"}) {
    const std::uint8_t pair = find_register(cpu, name)->slot;
    parts.push_back({name, pair, 8, 0xFF});
    if (pair != kAf2) parts.push_back({name, pair, 0, 0xFF});
  }
  parts.insert(parts.end(), {{"r", kIr, 0, 0x7F}, {"r", kIr, 7, 1}, {"iff2", kIr, ir::kMaskedBit, 1}});
  return parts;
}

// Runs one instruction over and over, on a board of its own.
class DataflowTable::Bench {
 public:
  Bench(Cpu cpu, const Core& core, bool ports_steer)
      : ports_steer_(ports_steer), core_(core), parts_(parts_of(cpu)) {
    board_.cpu = cpu;
    masks_.fill(0xFF);
    for (unsigned part = 0; part < parts_.size(); ++part) {
      masks_[part] = static_cast<std::uint8_t>(parts_[part].mask);
      if (parts_[part].is_flag()) flags_ |= only(part);
    }
  }

  Dataflow learn(const CodeBytes& code, unsigned opcode_bytes, unsigned count) {
    random_ = Random(0);
    samples_.clear();
    sources_ = {};
    steering_ = Set{opcode_bytes} << kCode;
    changed_ = 0;
    const Set inputs = ((only(parts_.size()) - 1) | (only(kWritten) - only(kRead))) & ~steering_;
    while (samples_.size() < count) {
      const std::optional<Sample> sample = draw(code, inputs);
      if (!sample) continue;
      note_changes(samples_.emplace_back(*sample));
      // Most inputs have nothing to do with an instruction, and are tried all at once.
      const Set known = involved() & inputs;
      for_each(are_idle(*sample, inputs & ~known) ? known : inputs, [&](unsigned input) {
        if ((steering_ & only(input)) == 0) try_changing(*sample, input);
      });
    }
    return conclude();
  }

 private:
  void run(Sample& sample, const Course& places) {
    FixedSlots slots{};
    slots[slot::kPc] = kOrigin;
    slots[slot::kSp] = is_6502(board_.cpu) ? 0x1C0 : 0x8080;
    for (std::size_t part = 0; part < parts_.size(); ++part)
      slots[parts_[part].slot] |= Number{sample.in[part]} << parts_[part].shift;
    for (unsigned i = 0; i < places.read_count; ++i)
      board_.memory.store(places.reads[i], sample.in[kRead + i]);
    for (unsigned i = 0; i < kLongestInstruction; ++i) board_.memory.store(kOrigin + i, sample.in[kCode + i]);
    core_.begin(state_, slots.data());
    const Retired retired = core_.step(state_, board_);
    core_.save(state_, slots.data());

    sample.out = sample.in;
    for (std::size_t part = 0; part < parts_.size(); ++part)
      sample.out[part] = static_cast<std::uint8_t>(parts_[part].of(slots.data()));
    sample.course = {retired.progress.cycles, slots[slot::kPc],    slots[slot::kSp],
                     retired.progress.halt,   retired.reads.count, retired.write_count};
    if (ports_steer_) sample.course.port = retired.port;
    for (unsigned i = 0; i < retired.reads.count; ++i)
      sample.course.reads[i] = retired.reads.addresses[i].address();
    for (unsigned i = 0; i < retired.write_count; ++i) {
      sample.course.writes[i] = retired.writes[i].to.address();
      sample.out[kWritten + i] = retired.writes[i].byte;
    }
  }

  // Carries and zero results need bytes that are equal, or at an end of their range.
  std::uint8_t telling_byte() {
    constexpr std::uint8_t kEnds[] = {0, 0, 1, 0x7F, 0x80, 0xFF};
    return random_.one_in(3) ? random_.below(0x100) : kEnds[random_.below(std::size(kEnds))];
  }

  std::uint8_t other_value(const Sample& sample, unsigned input) {
    const std::uint8_t value = telling_byte() & masks_[input];
    return value != sample.in[input] ? value : value ^ 1;
  }

  // Nothing, where two operands would share a byte of memory.
  std::optional<Sample> draw(const CodeBytes& code, Set inputs) {
    Sample sample;
    std::copy(code.begin(), code.end(), sample.in.begin() + kCode);
    const std::uint8_t common = telling_byte();
    const std::uint32_t share = random_.below(4);
    for_each(inputs, [&](unsigned input) {
      sample.in[input] = (random_.below(4) < share ? common : telling_byte()) & masks_[input];
    });
    // One read may give the address of the next.
    Course places;
    for (int round = 0; round < 3; ++round) run(sample, places = sample.course);
    if (places.reads != sample.course.reads) return std::nullopt;
    const std::span reads(sample.course.reads.data(), sample.course.read_count);
    const bool overlaps = std::any_of(reads.begin(), reads.end(), [&](std::uint16_t address) {
      return std::count(reads.begin(), reads.end(), address) > 1 ||
             static_cast<std::uint16_t>(address - kOrigin) < kLongestInstruction;
    });
    return overlaps ? std::nullopt : std::optional(sample);
  }

  static Set differences(const Values& left, const Values& right) {
    Set set = 0;
    for (unsigned each = 0; each < kCount; ++each) set |= Set{left[each] != right[each]} << each;
    return set;
  }

  void note_changes(const Sample& sample) {
    changed_ |= differences(sample.in, sample.out) | (only(sample.course.write_count) - 1) << kWritten;
  }

  bool are_idle(const Sample& sample, Set inputs) {
    Sample other = sample;
    Values expected = sample.out;
    for_each(inputs, [&](unsigned input) { expected[input] = other.in[input] = other_value(sample, input); });
    run(other, sample.course);
    return other.course == sample.course && other.out == expected;
  }

  void try_changing(const Sample& sample, unsigned input) {
    Sample other = sample;
    other.in[input] = other_value(sample, input);
    run(other, sample.course);
    if (other.course != sample.course) {
      steering_ |= only(input);
      return;
    }
    note_changes(other);
    for_each(differences(sample.out, other.out), [&](unsigned result) { sources_[result] |= only(input); });
  }

  Set involved() const {
    Set all = steering_ | changed_;
    for_each(changed_, [&](unsigned result) { all |= sources_[result]; });
    return all;
  }

  bool is_flag(unsigned each) const { return (flags_ & only(each)) != 0; }

  Kind kind_of(unsigned to, Set from) const {
    const auto always = [&](auto holds) {
      return std::all_of(samples_.begin(), samples_.end(), [&](const Sample& sample) {
        return to >= kWritten + sample.course.write_count || holds(sample.in, sample.out[to]);
      });
    };
    if (std::has_single_bit(from)) {
      const auto source = static_cast<unsigned>(std::countr_zero(from));
      if (masks_[source] == masks_[to])
        return always([&](const Values& in, auto out) { return in[source] == out; }) ? Kind::copy
                                                                                     : Kind::computed;
      const auto is_bit = [&](const Values& in, auto out) {
        return (in[source] >> parts_[to].shift & 1) == out;
      };
      return is_flag(to) && masks_[source] == 0xFF && always(is_bit) ? Kind::bit : Kind::computed;
    }
    bool are_flags = from != 0 && (from & ~flags_) == 0 && !is_flag(to);
    for_each(are_flags ? from : 0, [&](unsigned flag) {
      are_flags &=
          always([&](const Values& in, auto out) { return (out >> parts_[flag].shift & 1) == in[flag]; });
    });
    return are_flags ? Kind::flags : Kind::computed;
  }

  Dataflow conclude() const {
    Dataflow flow{.steering = steering_};
    Set behind_bytes = 0;
    for_each(changed_, [&](unsigned to) {
      // Every instruction counts in the Z80's R.
      if (masks_[to] == 0x7F && sources_[to] == only(to)) return;
      const Kind kind = kind_of(to, sources_[to]);
      flow.results.push_back({static_cast<std::uint8_t>(to), kind, sources_[to]});
      flow.sources |= sources_[to];
      flow.changed |= only(to);
      if (kind == Kind::computed && !is_flag(to)) behind_bytes |= sources_[to];
    });
    // Few samples show that the overflow of a sum of words depends on the carry that went in.
    for (Dataflow::Result& result : flow.results) {
      if (result.kind == Kind::computed && is_flag(result.to) && (result.from & behind_bytes & ~flags_) != 0)
        result.from |= behind_bytes;
    }
    flow.involved = flow.steering | flow.sources | flow.changed;
    return flow;
  }

  bool ports_steer_;
  const Core& core_;
  const std::vector<Register> parts_;
  Values masks_{};
  Set flags_ = 0;
  CoreState state_;
  Mainboard board_;

  // Of one instruction.
  Random random_{0};
  std::vector<Sample> samples_;
  std::array<Set, kCount> sources_{};
  Set steering_ = 0;
  Set changed_ = 0;
};

DataflowTable::DataflowTable(Cpu cpu, const Core& core, bool ports_steer, unsigned samples)
    : cpu_(cpu),
      samples_(samples),
      bench_(std::make_unique<Bench>(cpu, core, ports_steer)),
      known_(kOpcodes) {}

DataflowTable::~DataflowTable() = default;

std::unique_ptr<Dataflow> DataflowTable::learn(const CodeBytes& code, unsigned opcode_bytes) {
  return std::make_unique<Dataflow>(bench_->learn(code, opcode_bytes, samples_));
}

}  // namespace listcheck::detail
