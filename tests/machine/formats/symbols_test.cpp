// There is a sample of each format, named after it, which also seeds the fuzzer.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "machine/symbols/symbol_table.hpp"
#include "support/errors.hpp"
#include "tests/helpers/expect.hpp"

namespace listcheck::detail {
namespace {

using Status = Lookup::Status;

std::string sample(const std::string& format) {
  return read_bytes(SYMBOL_SAMPLES "/" + format, kSymbolFileLimit);
}

SymbolTable table_of(std::string_view text, const SymbolOptions& options = {},
                     std::optional<std::uint32_t> bank = {}) {
  return SymbolTable({read_symbols("a.sym", text, options)}, bank);
}

std::optional<std::int64_t> value(const SymbolTable& table, std::string_view name) {
  const Lookup lookup = table.find(name);
  return lookup ? std::optional(lookup.value) : std::nullopt;
}

std::string line_at(const SymbolTable& table, std::uint16_t address) {
  const std::optional<SourceLine> line = table.line_at(unbanked(address));
  return line ? fmt::format("{}:{}", line->file, line->line) : "";
}

std::string refusal(std::string_view text, const SymbolOptions& options = {}) {
  return error_of<InputError>([&] { read_symbols("a.sym", text, options); });
}

void expect_sample_labels(const std::string& format, std::string_view bytes,
                          const SymbolOptions& options = {}) {
  SCOPED_TRACE(format);
  const SymbolFile file = read_symbols("a.sym", bytes, options);
  EXPECT_EQ(file.format, format);
  const SymbolTable table({file});
  EXPECT_EQ(value(table, "take"), 0xC000);
  EXPECT_EQ(value(table, "give"), 0xC010);
  EXPECT_EQ(value(table, "links"), 0x400);
}

TEST(SymbolFormats, EachIsDetectedByContentAndCanBeNamed) {
  for (const std::string& format : symbol_format_names()) {
    expect_sample_labels(format, sample(format));
    expect_sample_labels(format, sample(format), {.format = format});
  }
}

TEST(SymbolFormats, EachReadsTheSameFromWindows) {
  for (const std::string& format : symbol_format_names()) {
    if (format == "elf") continue;
    std::string dos = "\r\n", wide = "\xFF\xFE";
    for (const char c : sample(format)) dos += c == '\n' ? " \r\n" : std::string(1, c);
    for (const char c : dos) wide += {c, 0};
    expect_sample_labels(format, "\xEF\xBB\xBF" + dos);
    expect_sample_labels(format, wide);
  }
}

TEST(SymbolFormats, WhatIsNoNumberOrNoDefinitionIsLeftOut) {
  for (const char* format : {"assignments", "dasm", "elf", "nm"}) {
    for (const char* name : {"TITLE", "HALF", "lost", "optional", "ring.c"}) {
      EXPECT_EQ(table_of(sample(format)).find(name).status, Status::missing) << format << " " << name;
    }
  }
  EXPECT_EQ(value(table_of(sample("sld")), "ring"), std::nullopt);
}

TEST(SymbolFormats, MinusOneIsMinusOneInEverySpelling) {
  for (const char* text : {"NONE = -1", "NONE = ~$0", "NONE: EQU 0xFFFFFFFF", "al C:ffffffff .NONE",
                           "--- Symbol List\nNONE ffffffffffffffff"}) {
    EXPECT_EQ(value(table_of(text), "NONE"), -1) << text;
  }
}

TEST(SymbolFormats, AnAssignmentToANameThatIsAnotherFormatsKeywordIsAnAssignment) {
  EXPECT_EQ(value(table_of("al = 3\nDEF = 4\nDEFC = 5\n"), "DEFC"), 5);
  EXPECT_EQ(value(table_of("face = $10\n"), "face"), 16);
}

TEST(SymbolFormats, ADamagedLineIsNamed) {
  EXPECT_TRUE(contains(refusal("al 0801 .a\n\nal 08g1 .b\n"), "a.sym:3: 'al 08g1 .b' is not a line"));
  EXPECT_TRUE(contains(refusal("al 0801 .a\nal 08"), "a.sym:2:"));
  EXPECT_TRUE(contains(refusal("a = 1\nb = $12x4\n"), "a.sym:2: '$12x4' is not a number"));
  EXPECT_TRUE(contains(refusal("a = 1\n  lda #0\n"), "a.sym:2:"));
  EXPECT_TRUE(contains(refusal(".namespace a {\n.label b=1\n"), "'}' is missing"));
  EXPECT_TRUE(contains(refusal("a = 1\n", {.format = "vice"}), "a.sym:1:"));
}

TEST(SymbolFormats, FilesWithoutAddressesAreRefusedWithWhatToUse) {
  EXPECT_TRUE(contains(refusal("ASxxxx Assembler V02.00\n  0 _take 000000 GR\n"), ".noi"));
  EXPECT_TRUE(contains(refusal(":1FFF NONE\n00:0005 take\n"), "--sym or --sld"));
  EXPECT_TRUE(contains(refusal("00000000 b .bss\n00000000 t .text\n00000000 T take\n"), "link it first"));
  EXPECT_TRUE(contains(refusal("take = $0000 ; addr, public, , ring, code, ring.asm:1\n"), "use the .map"));
  EXPECT_TRUE(contains(refusal("version\tmajor=2,minor=0\n"), "ca65 -g"));
  std::string object = sample("elf");
  object[16] = 1;
  EXPECT_TRUE(contains(refusal(object), "link it first"));
  EXPECT_TRUE(contains(refusal(sample("elf").substr(0, 100)), "cut short"));
}

TEST(SymbolFormats, OtherFilesAreRefused) {
  EXPECT_TRUE(contains(refusal(" \n; nothing\n"), "holds no symbols"));
  EXPECT_TRUE(contains(refusal("Dear reader,\n"), "no symbol format"));
  EXPECT_TRUE(contains(refusal(std::string("\1\b\xA9\0\x60", 5)), "binary file"));
  EXPECT_TRUE(contains(refusal("a = 1", {.format = "rgbsd"}), "did you mean 'rgbds'"));
}

TEST(SymbolFormats, BankOrPageIsSettledByTheCpuTheKeyOrTheContent) {
  const std::string either = "00:0150 take\n";
  EXPECT_TRUE(contains(refusal(either), "format = \"rgbds\""));
  EXPECT_TRUE(contains(refusal(either, {.cpu = Cpu::z80}), "LABELSLIST"));
  EXPECT_TRUE(contains(refusal(either, {.format = "labelslist"}), "not an address"));
  EXPECT_EQ(value(table_of(either, {.cpu = Cpu::sm83}), "take"), 0x150);
  EXPECT_EQ(value(table_of(either, {.format = "RGBDS"}), "take"), 0x150);
  EXPECT_EQ(value(table_of(either + "00:c000 links\n"), "take"), 0x150);
  EXPECT_EQ(value(table_of("; created with wlalink\n0000:0150 take\n"), "take"), 0x150);
}

TEST(SymbolFormats, LimitsAreNamed) {
  EXPECT_TRUE(
      contains(refusal(std::string(kLongestSymbolName + 1, 'a') + " = 1"), "at most 1,024 characters"));
  std::string many;
  for (std::size_t count = 0; count <= kMostSymbols; ++count) many += "a=1\n";
  EXPECT_TRUE(contains(refusal(many), "at most 1,000,000 symbols"));
}

TEST(SymbolTable, AMissingLabelGetsTheNearestName) {
  const SymbolTable table = table_of("al 10 .spr_next\nal 20 ._top\nal 30 .tip\n");
  EXPECT_EQ(table.explain("spr_nxet"), "there is no label 'spr_nxet'; did you mean 'spr_next'?");
  EXPECT_TRUE(contains(table.explain("SPR_NEXT"), "did you mean 'spr_next'"));
  EXPECT_TRUE(contains(table.explain("top"), "did you mean '_top'"));
  EXPECT_TRUE(contains(table.explain("cursor"), "ca65 -g"));
  EXPECT_TRUE(contains(SymbolTable().explain("top"), "no symbol file"));
  EXPECT_EQ(table.find("").status, Status::missing);
}

TEST(SymbolTable, ALabelDefinedTwiceMattersOnlyWhenItIsUsedAndTheValuesDiffer) {
  const SymbolTable table({read_symbols("a.lbl", "al 10 .take\nal 12 .done\n"),
                           read_symbols("b.sym", "take = $10\ndone = $22\n")});
  EXPECT_EQ(value(table, "take"), 0x10);
  EXPECT_EQ(table.find("done").status, Status::ambiguous);
  EXPECT_TRUE(contains(table.explain("done"), "$0012 at a.lbl:2, $0022 at b.sym:2"));
}

TEST(SymbolTable, ScopedNamesAreFoundInFullAndWhenUniqueInPart) {
  const SymbolTable table = table_of("a.b.next = 1\nc.next = 2\na.top = 3\ntop = 4\na.x = 5\n");
  for (const char* name : {"a.b.next", "a::b::next", "::a::b::next", "a:b:next", "b.next"})
    EXPECT_EQ(value(table, name), 1) << name;
  EXPECT_EQ(value(table, "top"), 4);
  EXPECT_EQ(value(table, "ext"), std::nullopt);
  EXPECT_TRUE(contains(table.explain("next"),
                       "'a.b.next' = $0001 at a.sym:1, 'c.next' = $0002 at a.sym:2; write its full name"));
  EXPECT_EQ(value(table, "x"), 5);
  EXPECT_FALSE(table.defines("x"));
  EXPECT_TRUE(table.defines("top"));
}

TEST(SymbolTable, EachFormatsScopesAreReachable) {
  EXPECT_EQ(value(table_of(sample("ld65-dbg")), "ring::give@more"), 0xC014);
  EXPECT_EQ(value(table_of(sample("ld65-dbg")), "@more"), 0xC014);
  EXPECT_EQ(value(table_of(sample("kickassembler")), "ring.data.links"), 0x400);
  EXPECT_EQ(value(table_of(sample("kickassembler")), "take.more"), 0xC004);
  EXPECT_EQ(value(table_of(sample("vice")), "ring::operator new"), 0xC020);
  EXPECT_EQ(value(table_of(sample("sld")), "give.more"), 0xC014);
  EXPECT_EQ(value(table_of(sample("dasm")), ".more"), 0xC014);
  EXPECT_EQ(value(table_of(sample("noice")), "_spare"), 0x410);
}

TEST(SymbolTable, WhatAFormatLosesOfANameIsForgiven) {
  EXPECT_EQ(value(table_of(sample("cspect")), "Ring.give.more"), 0xC014);
  EXPECT_EQ(value(table_of(sample("sdcc-map")), "_turn_the_ring_until_the_head_is_first"), 0xC020);
  EXPECT_EQ(value(table_of(sample("sdcc-map")), "take_more"), std::nullopt);
}

TEST(SymbolTable, OnlyTheMappedBankIsInReach) {
  const SymbolTable table = table_of(sample("rgbds"), {.cpu = Cpu::sm83}, 2);
  EXPECT_EQ(value(table, "far"), 0x4100);
  EXPECT_EQ(value(table, "give"), 0xC010);
  EXPECT_EQ(table.find("farther").status, Status::other_bank);
  EXPECT_TRUE(
      contains(table.explain("farther"), "in bank 3 (a.sym:7), but bank 2 is mapped in; write bank = 3"));
  EXPECT_EQ(table.name_of(unbanked(0x4200)), "far+256");
  EXPECT_EQ(table_of(sample("rgbds")).find("far").status, Status::ambiguous);
  EXPECT_EQ(table_of(sample("rgbds-map"), {}, 1).find("farther").status, Status::other_bank);
}

TEST(SymbolTable, GbdkKeepsTheBankAboveTheAddress) {
  EXPECT_EQ(value(table_of("DEF _far 0x24010\n", {.cpu = Cpu::sm83}, 2), "_far"), 0x4010);
  EXPECT_EQ(table_of("DEF _far 0x24010\n", {.cpu = Cpu::sm83}, 1).find("_far").status, Status::other_bank);
}

TEST(SymbolTable, AnAddressIsNamedByARealLabel) {
  const SymbolTable debug = table_of(sample("ld65-dbg"));
  EXPECT_EQ(debug.name_of(unbanked(0x400)), "links");
  EXPECT_EQ(debug.name_of(unbanked(0x402)), "links+2");
  EXPECT_EQ(debug.name_of(unbanked(0xC015)), "ring.give+5");
  EXPECT_EQ(debug.name_of(unbanked(0x3FF)), "");
  EXPECT_EQ(debug.name_of(unbanked(0x8000)), "");
  const SymbolTable flat =
      table_of("__BSS_RUN__ = $900\nlinks_of_nodes = $900\nSLOTS = 3\ntop = 2\nlast = $fe\n");
  EXPECT_EQ(flat.name_of(unbanked(0x900)), "links_of_nodes");
  EXPECT_EQ(flat.name_of(unbanked(3)), "top+1");
  EXPECT_EQ(flat.name_of(unbanked(0x101)), "");
  EXPECT_EQ(table_of(sample("sld")).operand_name(unbanked(0x400)), "links");
  EXPECT_EQ(table_of(sample("sld")).name_of(unbanked(0x400)), "");
  EXPECT_EQ(table_of(sample("sld")).name_of(unbanked(0x401)), "");
}

TEST(SymbolTable, ALabelEndsWithItsSectionOrItsFunction) {
  const SymbolTable table = table_of(
      "DEF s__DATA 0x8000\nDEF l__DATA 0x4\nDEF _slots 0x8000\nDEF G$f$0$0 0x200\nDEF _f 0x200\nDEF XG$f$0$0 "
      "0x210\n");
  EXPECT_EQ(table.name_of(unbanked(0x8003)), "_slots+3");
  EXPECT_EQ(table.name_of(unbanked(0x8004)), "");
  EXPECT_EQ(table.name_of(unbanked(0x210)), "_f+16");
  EXPECT_EQ(table.name_of(unbanked(0x220)), "");
}

TEST(SymbolTable, ALineOfCRunsToTheNextOrToTheEndOfItsFunction) {
  const SymbolTable table = table_of(
      "DEF G$spin$0$0 0x200\nDEF C$z.c$41$1_0$1 0x202\nDEF C$z.c$42$1_0$1 0x210\nDEF XG$spin$0$0 0x210\n"
      "DEF G$f$0$0 0x210\nDEF C$a.c$9$1_0$1 0x210\nDEF C$a.c$10$1_0$1 0x210\nDEF C$a.c$11$1_0$1 0x218\n"
      "DEF XG$f$0$0 0x218\nDEF __mulint 0x219\n");
  EXPECT_EQ(line_at(table, 0x200), "z.c:41");
  EXPECT_EQ(line_at(table, 0x20F), "z.c:41");
  EXPECT_EQ(line_at(table, 0x210), "a.c:10");
  EXPECT_EQ(line_at(table, 0x218), "a.c:11");
  EXPECT_EQ(line_at(table, 0x219), "");
  EXPECT_EQ(line_at(table_of("DEF _g 17\nDEF G$f$0$0 16\nDEF XG$f$0$0 16\nDEF G$g$0$0 17\nDEF C$a.c$2$1_0$1 "
                             "17\nDEF XG$g$0$0 30\n"),
                    25),
            "a.c:2");
  const SymbolTable z88dk = table_of(
      "__C_LINE_7_a = $8000 ; addr, local, , a_c, code, a.c::f::0::1:7\n"
      "i_2 = $8004 ; addr, local, , a_c, code, a.c::f::0::1:7\n"
      "l_gint = $8010 ; addr, public, , l_gint, code,\n");
  EXPECT_EQ(line_at(z88dk, 0x800F), "a.c:7");
  EXPECT_EQ(line_at(z88dk, 0x8010), "");
}

TEST(SymbolTable, OnlyTheMappedBankHasLines) {
  const std::string banks =
      "DEF _f 0x24000\nDEF G$f$0$0 0x24000\nDEF C$two.c$5$1_0$1 0x24000\nDEF XG$f$0$0 0x24008\n"
      "DEF _g 0x34000\nDEF G$g$0$0 0x34000\nDEF C$three.c$6$1_0$1 0x34000\nDEF XG$g$0$0 0x34008\n";
  EXPECT_EQ(line_at(table_of(banks, {.cpu = Cpu::sm83}, 2), 0x4004), "two.c:5");
  EXPECT_EQ(line_at(table_of(banks, {.cpu = Cpu::sm83}, 3), 0x4004), "three.c:6");
  EXPECT_EQ(line_at(table_of(banks, {.cpu = Cpu::sm83}, 1), 0x4004), "");
}

TEST(SymbolTable, GivesSourceLinesWhereTheFileHasThem) {
  const SymbolTable debug = table_of(sample("ld65-dbg"));
  EXPECT_EQ(line_at(debug, 0xC003), "ring, new.s:8");
  EXPECT_EQ(line_at(debug, 0xC004), "ring, new.s:2");
  EXPECT_EQ(line_at(debug, 0xC005), "");
  EXPECT_EQ(line_at(debug, 0xC011), "ring.c:3");
  EXPECT_EQ(line_at(table_of(sample("sld")), 0xC000), "ring.asm:5");
  EXPECT_EQ(line_at(table_of(sample("z88dk")), 0xC010), "C:\\src\\ring.asm:20");
  EXPECT_EQ(line_at(table_of(sample("z88dk")), 0xC020), "ring.c:7");
  EXPECT_EQ(line_at(table_of(sample("noice")), 0xC010), "ring.c:12");
  EXPECT_EQ(line_at(table_of(sample("vice")), 0xC000), "");
  const SymbolTable both({read_symbols("a", sample("sld")), read_symbols("b", sample("noice"))});
  EXPECT_EQ(line_at(both, 0xC010), "ring.c:12");
}

}  // namespace
}  // namespace listcheck::detail
