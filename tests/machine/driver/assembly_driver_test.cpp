// Each driver is assembled by the commands in its own header, and run on our core. Memory must then be as the
// trace left it.
#include "machine/driver/assembly_driver.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "impls/assembled.hpp"
#include "machine/run/emulated_subject.hpp"
#include "models/trace_text.hpp"
#include "search/random_case.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "tests/helpers/expect.hpp"
#include "tests/helpers/scratch.hpp"

namespace listcheck::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t kDeepestStack = 64;

std::unique_ptr<EmulatedSubject> load(const std::string& path) {
  return std::make_unique<EmulatedSubject>(read_descriptor(path, read_bytes));
}

std::unique_ptr<EmulatedSubject> load_assembled(std::string_view name) {
  return load(fmt::format("{}/{}/subject.toml", ASSEMBLED, name));
}

void run_in(const Scratch& scratch, std::string_view command) {
  ASSERT_EQ(std::system(fmt::format("cd {} && {}", shell_word(scratch.root()), command).c_str()), 0)
      << command;
}

std::string assemble(const std::string& source) {
  const Scratch scratch;
  scratch.write("driver.s", source);
  for (std::string_view rest = source; rest.starts_with(';');) {
    if (const std::string_view line = take_line(rest); line.starts_with(";   "))
      run_in(scratch, line.substr(1));
  }
  return read_bytes(scratch.path("driver.bin"), kMebibyte);
}

// The same program, whose init is the driver. Whatever a driver does for itself is taken out.
std::unique_ptr<EmulatedSubject> driven(const Machine& machine, std::uint16_t origin,
                                        const std::string& bytes) {
  Descriptor descriptor = machine.descriptor();
  descriptor.images.push_back({.segments = {{origin, {bytes.begin(), bytes.end()}}}});
  descriptor.memory.stack = machine.board().stacks.top - (is_6502(descriptor.cpu) ? 1 : 0);
  descriptor.memory.c_stack.reset();
  descriptor.interrupt.reset();
  if (!descriptor.boot || !descriptor.boot->until) {
    descriptor.boot.reset();
    descriptor.memory.zeroed.clear();
  }
  descriptor.init = {.steps = {Routine{.call = Formula{Expression(Leaf::constant(origin))}}}};
  return std::make_unique<EmulatedSubject>(std::move(descriptor));
}

// Gives what the trace breaks.
PropertySet expect_same_state(EmulatedSubject& subject, const Steps& steps) {
  const AssemblyDriver driver = assembly_driver(subject, steps, "test.trace");
  const std::string bytes = assemble(driver.source);
  EXPECT_EQ(bytes.size(), driver.size);
  const auto other = driven(subject.machine(), driver.origin, bytes);

  Checker checker(subject);
  PropertySet broken = checker.start();
  for (std::uint32_t index = 0; index < steps.size() && broken.empty(); ++index)
    broken = checker.run(steps[index], index).broken;

  const std::uint32_t top = subject.machine().board().stacks.top;
  std::string differences;
  for (std::uint32_t address = 0; address < kAddresses && differences.size() < 200; ++address) {
    if (address - driver.origin < bytes.size() + 16 || top - 1 - address < kDeepestStack) continue;
    const auto cell = [&](EmulatedSubject& each) {
      return each.machine().memory().cell(address) & (Memory::kByte | Memory::kUnwritten);
    };
    if (cell(subject) != cell(*other))
      differences += fmt::format(" ${:04X}: {:X}, not {:X};", address, cell(*other), cell(subject));
  }
  EXPECT_EQ(differences, "");
  const auto pc = static_cast<std::size_t>(other->machine().slots()[slot::kPc]);
  const bool is_done = pc + 3 >= driver.origin + bytes.size() && pc < driver.origin + bytes.size();
  EXPECT_EQ(is_done, !broken.has(Property::termination)) << pc;
  return broken;
}

TEST(Driver, ReachesTheStateOfARandomTraceOnEverySmallSubject) {
  for (const AssembledSubject& assembled : assembled_subjects()) {
    if (assembled.faulty || !assembled.name.ends_with("/small")) continue;
    SCOPED_TRACE(assembled.name);
    const auto subject = load_assembled(assembled.name);
    Sandbox sandbox(*subject);
    Steps steps = trace_of(sandbox, draw_plan(1, 0));
    ASSERT_GT(steps.size(), 150U);
    steps.resize(150);
    EXPECT_TRUE(expect_same_state(*subject, steps).empty());
  }
}

TEST(Driver, ReachesTheBrokenStateOfEachBundledFault) {
  for (const AssembledSubject& assembled : assembled_subjects()) {
    if (!assembled.faulty || assembled.name.ends_with("/small")) continue;
    const auto subject = load_assembled(assembled.name);
    for (const fs::path& file : fs::directory_iterator(fs::path(CORPUS) / assembled.name)) {
      if (file.extension() != ".trace") continue;
      SCOPED_TRACE(file);
      EXPECT_FALSE(expect_same_state(*subject, read_trace(file, subject->spec())).empty());
    }
  }
}

TEST(Driver, ReachesTheBrokenStateOfEachWorkedCase) {
  const char* cases = std::getenv("LISTCHECK_CASES");
  if (cases == nullptr) GTEST_SKIP() << "LISTCHECK_CASES is not set";
  for (const fs::path& file : fs::recursive_directory_iterator(cases)) {
    if (file.extension() != ".trace") continue;
    SCOPED_TRACE(file);
    Descriptor descriptor = read_descriptor(fs::path(file).replace_extension(".toml"), read_bytes);
    const bool needs_interrupt = descriptor.interrupt.has_value();
    const auto whole = std::make_unique<EmulatedSubject>(descriptor);
    const std::string source = assembly_driver(*whole, read_trace(file, whole->spec()), "test.trace").source;
    EXPECT_EQ(source.find("[interrupt]") != std::string::npos, needs_interrupt);
    descriptor.interrupt.reset();
    const auto subject = std::make_unique<EmulatedSubject>(std::move(descriptor));
    EXPECT_EQ(expect_same_state(*subject, read_trace(file, subject->spec())).empty(), needs_interrupt);
  }
}

// A program at $1000 that logs all that each call is given, so that any difference shows in memory.
struct Logger {
  std::string cpu, abi, code, operation;
};

std::unique_ptr<EmulatedSubject> load(const Logger& logger, const Scratch& scratch) {
  const bool is_ca65 = logger.cpu.starts_with("65");
  scratch.write("log.s", logger.code);
  run_in(scratch, is_ca65 ? "ca65 -o log.o log.s && ld65 -t none -o log.bin log.o"
                          : fmt::format("z80-unknown-coff-as -march={} -o log.o log.s && "
                                        "z80-unknown-coff-objcopy -O binary log.o log.bin",
                                        logger.cpu == "sm83" ? "gbz80" : logger.cpu));
  return load(scratch.write("log.toml", fmt::format(R"(format = 1
cpu = "{}"
model = "lists"
abi = "{}"
image = {{ file = "log.bin", at = 0x1000 }}
constants = {{ sp = 0x20, sreg = 0x22 }}
nodes = {{ count = 8, first = 1 }}
lists = {{ count = 2 }}
memory = {{ zeroed = ["$C000..$C2FF"] }}
[ops.push_front]
result = "byte[$C000] / 2"
{}
)",
                                                    logger.cpu, logger.abi, logger.operation)));
}

// $C000 counts the calls. Each has 32 bytes of log, from $C100 on, or on the 6502 a byte in each of 8 rows.
const std::string kLog6502 = R"(
  php
  sta $C001
  stx $C002
  ldx $C000
  sta $C100,x
  tya
  sta $C110,x
  lda $C002
  sta $C120,x
  pla
  and #$C3
  sta $C130,x
  lda $C003
  sta $C140,x
  ldy #2
  lda ($20),y
  sta $C150,x
  lda $22
  sta $C160,x
  inc $C000
  clc
  lda $20
  adc #3
  sta $20
  bcc :+
  inc $21
: rts
)";

std::string log_8080(std::string_view pushes) {
  return fmt::format(R"(
  push af
  push bc
  push de
  push hl
{}
  ld a,(0xC000)
  inc a
  ld (0xC000),a
  rrca
  rrca
  rrca
  ld e,a
  ld d,0xC1
  ld hl,0
  add hl,sp
  ld b,REGISTERS
copy:
  ld a,(hl)
  ld (de),a
  inc hl
  inc de
  dec b
  jr nz,copy
  ld sp,hl
  inc hl
  inc hl
  ld b,3
arguments:
  ld a,(hl)
  ld (de),a
  inc hl
  inc de
  dec b
  jr nz,arguments
  ret
)",
                     pushes);
}

TEST(Driver, GivesEachCallItsNoiseItsSetPlacesAndItsArguments) {
  const auto two_steps = [](std::string_view args) {
    return fmt::format(R"(steps = [{{ call = 0x1000, args = {0}, set = {{ "byte[$C003]" = "value" }} }},
      {{ call = 0x1000, args = {0}, set = {{ "word[$C003 + list]" = "byte[$C000] * 257", carry = 1 }} }}])",
                       args);
  };
  const std::string all_pairs =
      "push ix\npush iy\nexx\nex af,af'\npush af\npush bc\npush de\npush hl\nREGISTERS = 20";
  const std::string three_bytes = two_steps(R"(["u8 list", "u16 value * 259"])");
  const Logger loggers[] = {
      {"6502", "cc65", kLog6502, two_steps(R"(["u8 list + 7", "u16 value", "u32 value << 12"])")},
      {"65c02", "cc65", kLog6502, two_steps(R"(["u16 value", "u8 list", "u32 value"])")},
      {"z80", "sdcccall0", log_8080(all_pairs), three_bytes},
      {"z80n", "sdcccall0", log_8080(all_pairs), three_bytes},
      {"sm83", "sdcccall0", log_8080("REGISTERS = 8"), three_bytes},
  };
  for (const Logger& logger : loggers) {
    SCOPED_TRACE(logger.cpu);
    const Scratch scratch;
    const auto subject = load(logger, scratch);
    const char* trace =
        "push_front value=$A5\npush_front list=1 value=3 noise=1\npush_front value=$7E noise=12345";
    EXPECT_TRUE(expect_same_state(*subject, parse_trace(trace, "", subject->spec())).empty());
    EXPECT_EQ(subject->machine().memory().byte(0xC000), 6);
  }
}

TEST(Driver, RunsStartUpCodeThatReturnsAndAsksForTheOtherKind) {
  const Scratch scratch;
  const Logger logger{"sm83", "sdcccall0", log_8080("REGISTERS = 8"), "call = 0x1000"};
  Descriptor descriptor = load(logger, scratch)->machine().descriptor();
  descriptor.memory.stack = 0xE000;
  for (const std::optional<BankedAddress> until : {std::optional<BankedAddress>(), {BankedAddress{0x100B}}}) {
    descriptor.boot = Boot{{0x1000}, until};
    const auto subject = std::make_unique<EmulatedSubject>(descriptor);
    expect_same_state(*subject, {plain_step(subject->spec(), 0)});
    EXPECT_EQ(subject->machine().memory().byte(0xC000), 2);
    const std::string source = assembly_driver(*subject, {}, "").source;
    EXPECT_EQ(source.find("$100B") != std::string::npos, until.has_value()) << source;
  }
}

TEST(Driver, KeepsAHostileNameInItsComment) {
  for (const char* name : {"hash/6502/small", "hash/z80/small"}) {
    Descriptor descriptor = load_assembled(name)->machine().descriptor();
    descriptor.spec.name = "a\n bad \"'/* \r\x01\\";
    descriptor.spec.operations[0].name = descriptor.spec.name;
    expect_same_state(*std::make_unique<EmulatedSubject>(std::move(descriptor)), {Step{}});
  }
}

TEST(Driver, RefusesATraceThatIsTooLong) {
  const auto subject = load_assembled("hash/z80/small");
  const Steps steps = parse_trace("repeat 100000 find key=1", "", subject->spec());
  EXPECT_TRUE(contains(error_of<InputError>([&] { assembly_driver(*subject, steps, "long.trace"); }),
                       "long.trace: its driver would pass the limit of 24 KiB"));
}

}  // namespace
}  // namespace listcheck::detail
