#include "machine/starter/starter.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "tests/helpers/expect.hpp"
#include "tests/helpers/scratch.hpp"
#include "tests/helpers/tiny_pool.hpp"

namespace listcheck::detail {
namespace {

using namespace std::string_literals;

const std::string kPrg = "\0\xC0"s + std::string(64, '\x60');  // a return at each of $C000 to $C03F
const std::string kPool(std::begin(kTinyPool), std::end(kTinyPool));
const StarterOptions kOfPool{
    .cpu = "6502", .at = 0x8000, .operations = {{"init", "$8000"}, {"alloc", "$800B"}, {"free", "$8017"}}};

class Starting : public ::testing::Test {
 protected:
  Starter draft(const std::string& image, std::string_view bytes, std::string_view symbols,
                StarterOptions options = {}) {
    options.image = scratch_.write(image, bytes);
    if (!symbols.empty()) options.symbols.push_back(scratch_.write("game.sym", symbols));
    if (options.output.empty()) options.output = scratch_.path("game.toml");
    return draft_descriptor(options, judge_);
  }

  Scratch scratch_;
  Judge judge_ = [](const std::string&) { return std::nullopt; };
};

std::string blank_keys(const Starter& starter) {
  std::vector<std::string> keys;
  for (const Blank& blank : starter.blanks) keys.push_back(blank.key);
  return join(keys, " ");
}

void expect_all(const Starter& starter, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) EXPECT_TRUE(contains(starter.text, part));
}

TEST_F(Starting, APoolIsDescribedWholeWithoutAnyLabels) {
  const Starter starter = draft("pool.bin", kPool, "", kOfPool);
  EXPECT_EQ(blank_keys(starter), "");
  expect_all(starter, {"model = \"pool\"", "first = 1\n", "count = 4 ", "kind = \"stack\"",
                       "entry = \"byte[$0011 + index]\"", "size = \"byte[$0010]\"", "reuse = \"lifo\"",
                       "result = \"a\"", "failed = \"carry\"", "set = { a = \"node\" }"});
}

TEST_F(Starting, AHabitIsLeftOutOnlyWhenItAloneMakesTheDraftFail) {
  judge_ = [](const std::string& text) {
    return contains(text, "writable") ? std::optional(Property::stray_write) : std::nullopt;
  };
  const Starter plain = draft("pool.bin", kPool, "", kOfPool);
  EXPECT_FALSE(contains(plain.text, "writable"));
  EXPECT_TRUE(contains(plain.text, "kind = \"stack\""));
  judge_ = [](const std::string&) { return Property::ownership; };
  EXPECT_TRUE(contains(draft("pool.bin", kPool, "", kOfPool).text, "writable"));
}

TEST_F(Starting, LabelsSpellWhatWasSeenAndStayText) {
  const Starter starter =
      draft("pool.bin", kPool, "al 10 .left?22\nal 11 .index\nal 8000 .init?0a\nal 8017 .node\n", kOfPool);
  expect_all(starter, {R"(size = "byte[`left\"`]")", "entry = \"byte[`index` + @index]\"", "a = \"@node\"",
                       "call = \"$8000\""});
}

TEST_F(Starting, NamesAloneDescribeNoLayout) {
  const Starter starter = draft(
      "game.prg", kPrg,
      "NIL = $ff\nMAX_SHOTS = 12\nshot_head = 2\nshot_next = $400\nshot_init = $c000\nshot_append = $c008\n");
  expect_all(starter,
             {"next = \"?\"", "head = \"?\"", "[ops.push_back]\ncall = \"shot_append\"", "wrote 0 bytes"});
}

TEST_F(Starting, TheRoutinesOfOneFamilyAreSuggestedBeforeTheRestOfTheProgram) {
  const Starter starter =
      draft("game.bin", kPool,
            "sound_init = $802e\nscore_add = $8024\nSlotInit = $8000\nSlotAlloc = $800b\nSlotFree = $8017\n",
            {.cpu = "6502", .at = 0x8000});
  EXPECT_EQ(join(starter.routines, " "), "init=SlotInit alloc=SlotAlloc free=SlotFree");
  EXPECT_EQ(blank_keys(starter), "");
}

TEST_F(Starting, TheCpuAndARawImagesAddressAreWrittenOnceTheRoutinesRanThere) {
  const Starter starter = draft("game.bin", kPool, "SlotInit = $8000\nSlotAlloc = $800b\nSlotFree = $8017\n");
  expect_all(starter, {"cpu = \"6502\"", "at = 0x8000 }"});
}

TEST_F(Starting, AnInstructionOfThe65C02ChangesAGuessButNotAChoice) {
  const std::string stz = "\0\xC0\x64\x02\x60"s;
  expect_all(draft("game.prg", stz, "init = $c000\n"), {"cpu = \"65c02\""});
  expect_all(draft("game.prg", stz, "init = $c000\n", {.cpu = "6502"}), {"cpu = \"6502\""});
  expect_all(draft("game.prg", kPrg, "", {.cpu = "65C02"}), {"cpu = \"65c02\""});
  EXPECT_TRUE(contains(error_of<InputError>([&] { draft("game.prg", kPrg, "", {.cpu = "z8o"}); }),
                       "did you mean 'z80'"));
}

TEST_F(Starting, ACartridgeGetsTheBankOfItsRoutines) {
  const Starter starter = draft("GAME.GB", std::string(0xC000, '\xC9'),
                                "01:4000 MusicInit\n02:4000 FoeInit\n02:4004 FoeAdd\n00:c000 wFoeNext\n");
  expect_all(starter, {"cpu = \"sm83\"", "bank = 2", "call = \"FoeInit\""});
}

TEST_F(Starting, ARawImagesAddressIsLeftWithTheOneThatFits) {
  const Starter starter = draft("game.bin", "\xAF\xC9\xAF\xAF\xAF\xC9\xAF\xC9",
                                "init equ 6000h\npush equ 6002h\nunlink equ 6006h\n");
  expect_all(starter, {"at = \"?\" }", "the labels fit 0x6000"});
}

TEST_F(Starting, WithoutSymbolsEverythingIsLeftAndEachBlankKnowsItsLine) {
  const Starter starter = draft("game.prg", kPrg, "");
  EXPECT_TRUE(contains(blank_keys(starter), "nodes.next lists.head ops.init.call ops.push_back.call"));
  std::vector<std::size_t> expected, listed;
  std::string_view rest = starter.text;
  for (std::size_t line = 1; !rest.empty(); ++line) {
    if (contains(take_line(rest), "\"?\"")) expected.push_back(line);
  }
  for (const Blank& blank : starter.blanks) listed.push_back(blank.line);
  EXPECT_EQ(listed, expected);
}

TEST_F(Starting, PathsAreRelativeToTheDescriptorAndStayText) {
  expect_all(draft("out/a \"b\"\n.prg", kPrg, "init = $c000\n",
                   {.symbol_format = "assignments", .output = scratch_.path("new/game.toml")}),
             {R"(image = "../out/a \"b\"\u000A.prg")",
              R"(symbols = { file = "../game.sym", format = "assignments" })"});
  EXPECT_TRUE(contains(error_of<InputError>([&] { draft("\xE9.prg", kPrg, ""); }), "UTF-8"));
}

}  // namespace
}  // namespace listcheck::detail
