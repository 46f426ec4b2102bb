#include "machine/starter/starter.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "tests/helpers/expect.hpp"
#include "tests/helpers/scratch.hpp"

namespace listcheck::detail {
namespace {

using namespace std::string_literals;

const std::string kPrg = "\0\xC0"s + std::string(64, '\x60');  // a return at each of $C000 to $C03F
const std::string kZ80(64, '\xC9');

class Starting : public ::testing::Test {
 protected:
  Starter draft(const std::string& image, std::string_view bytes, std::string_view symbols,
                StarterOptions options = {}) {
    options.image = scratch_.write(image, bytes);
    if (!symbols.empty()) options.symbols.push_back(scratch_.write("game.sym", symbols));
    if (options.output.empty()) options.output = scratch_.path("game.toml");
    return draft_descriptor(options);
  }

  Scratch scratch_;
};

std::string blank_keys(const Starter& starter) {
  std::vector<std::string> keys;
  for (const Blank& blank : starter.blanks) keys.push_back(blank.key);
  return join(keys, " ");
}

void expect_all(const Starter& starter, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) EXPECT_TRUE(contains(starter.text, part));
}

TEST_F(Starting, ArraysAndRoutinesAreProposedByNameAndRegistersAreLeft) {
  const Starter starter = draft("game.prg", kPrg,
                                "NIL = $ff\nMAX_SHOTS = 12\nshot_head = 2\nshot_tail = 3\nshot_free = 4\n"
                                "shot_next = $400\nshot_prev = $40c\nshot_value = $418\n"
                                "shot_init = $c000\nshot_append = $c008\nshot_kill = $c010\n");
  expect_all(starter, {"cpu = \"6502\"", "model = \"lists\"", "image = \"game.prg\"\nsymbols = \"game.sym\"",
                       "first = 0", "count = \"MAX_SHOTS\"", "null = \"NIL\"",
                       "\nprev = \"byte[shot_prev + node]\"", "# value = \"byte[shot_value + node]\"",
                       "tail = \"byte[shot_tail]\"", "kind = \"list\"\nhead = \"byte[shot_free]\"",
                       "[ops.push_back]\ncall = \"shot_append\"", "[ops.remove]\ncall = \"shot_kill\""});
  EXPECT_EQ(blank_keys(starter),
            "ops.push_back.set ops.push_back.result ops.push_back.failed ops.remove.set");
  EXPECT_LE(std::count(starter.text.begin(), starter.text.end(), '\n'), 40);
}

TEST_F(Starting, ACapacityThatDependsOnSlotZeroAndAnUnnamedEndAreLeft) {
  const Starter starter =
      draft("game.prg", kPrg, "SLOTS = 32\nobjnext = $400\nobjprev = $420\nobj_add = $c004\n");
  EXPECT_TRUE(contains(blank_keys(starter),
                       "nodes.first nodes.count nodes.null lists.head ops.init.call ops.add.does"));
  expect_all(starter, {"objnext has room for 32, or 31", "next = \"byte[objnext + node]\""});
}

TEST_F(Starting, OffsetsMeanRecordsWithPointersOrIndices) {
  const std::string common =
      "Ship: EQU 6\nShip.next: EQU 1\nships: EQU 0x9000\nship_head: EQU 0x8FF0\nship_new: EQU 0x8000\n";
  expect_all(draft("game.bin", kZ80, common + "NUM_SHIPS: EQU 9\n", {.at = 0x8000}),
             {"cpu = \"z80\"", "at = 0x8000 }", "first = \"ships\"", "stride = \"Ship\"",
              "count = \"NUM_SHIPS\"", "next = \"word[node + Ship.next]\"", "head = \"word[ship_head]\""});
  expect_all(draft("game.bin", kZ80, common + "Ship.prev: EQU 2\n", {.at = 0x8000}),
             {"prev = \"byte[ships + node * Ship + Ship.prev]\"", "head = \"byte[ship_head]\""});
}

TEST_F(Starting, TheRoutinesOfTheListWinOverTheRestOfTheProgram) {
  const Starter starter =
      draft("game.prg", kPrg,
            "sound_init = $c000\nscore_add = $c002\nFoeInit = $c010\nFoePushFront = $c012\n"
            "FoeRemove = $c014\nscreen_clear = $c020\nFoeNext = $400\nFoeHead = 2\nsound_head = 9\n");
  expect_all(starter, {"\"FoeInit\"", "\"FoePushFront\"", "\"FoeRemove\"", "byte[FoeHead]"});
  for (const char* other : {"sound", "score", "screen"}) EXPECT_FALSE(contains(starter.text, other));
}

TEST_F(Starting, ARoutineAmongTheOthersCountsIfAVariableSharesItsName) {
  const Starter starter =
      draft("game.prg", kPrg,
            "queue_init = $c000\njob_unlink = $c004\npop_more = $c006\nqueue_push = $c008\njobs = $400\n");
  expect_all(starter, {"call = \"job_unlink\""});
  EXPECT_FALSE(contains(starter.text, "pop_more"));
}

TEST_F(Starting, VariablesInTheImageAndBranchTargetsAreNoRoutines) {
  // lda free; beq remove_last; rts; remove_last: rts; free: .byte 1
  const Starter starter =
      draft("game.prg", "\0\xC0\xAD\x07\xC0\xF0\x01\x60\x60\x01"s,
            "push_front = $c000\nremove_last = $c006\nfree = $c007\nnext = $400\nhead = 2\n");
  expect_all(starter, {"head = \"byte[free]\""});
  EXPECT_FALSE(contains(starter.text, "remove"));
}

TEST_F(Starting, TheModelAndTheConventionComeFromTheNames) {
  expect_all(draft("game.prg", kPrg, "slot_init = $c000\nslot_alloc = $c002\nslot_free = $c004\n"),
             {"model = \"pool\"", "[ops.alloc]\ncall = \"slot_alloc\"", "[ops.free]\ncall = \"slot_free\""});
  const Starter cc65 =
      draft("game.prg", kPrg, "al 2 .c_sp\nal c020 .pushax\nal c000 ._hash_put\nal c004 ._hash_get\n");
  expect_all(cc65, {"model = \"map\"", "abi = \"cc65\"", "[ops.find]\ncall = \"_hash_get\""});
  EXPECT_FALSE(contains(cc65.text, "pushax"));
  expect_all(
      draft("game.bin", kZ80, "DEF s__CODE 0x200\nDEF s__DATA 0x8000\nDEF l__DATA 0x9\nDEF _push 0x200\n",
            {.at = 0x200}),
      {"cpu = \"?\"", "abi = \"sdcccall1\"", "zeroed = [\"s__DATA..s__DATA + l__DATA - 1\"]",
       "args = \"?\""});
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
  expect_all(starter, {"cpu = \"sm83\"", "bank = 2", "call = \"FoeInit\"", "byte[wFoeNext + node]"});
}

TEST_F(Starting, ARawImagesAddressIsLeftWithTheOneThatFits) {
  const Starter starter = draft("game.bin", "\xAF\xC9\xAF\xAF\xAF\xC9\xAF\xC9",
                                "init equ 6000h\npush equ 6002h\nunlink equ 6006h\n");
  expect_all(starter, {"at = \"?\" }", "the labels fit 0x6000", "call = \"unlink\""});
}

TEST_F(Starting, WithoutSymbolsEverythingIsLeftAndEachBlankKnowsItsLine) {
  const Starter starter = draft("game.prg", kPrg, "");
  EXPECT_TRUE(contains(blank_keys(starter),
                       "nodes.count nodes.next lists.head ops.init.call ops.add.does ops.add.call"));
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

TEST_F(Starting, LabelsStayText) {
  const Starter starter = draft("game.prg", kPrg,
                                "al 400 .next\nal 2 .node\nal 3 .head?22\nal c000 .init?0a\nal c004 "
                                ".remove\nal c008 .remove\nal 420 .value\n");
  expect_all(starter, {"\"byte[next + @node]\"", "\"byte[`value` + @node]\"", R"("byte[`head\"`]")",
                       "[ops.init]\ncall = \"$C000\"", "[ops.remove]\ncall = \"$C004\""});
}

}  // namespace
}  // namespace listcheck::detail
