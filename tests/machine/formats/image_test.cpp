#include "machine/image/image.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support/errors.hpp"
#include "tests/helpers/expect.hpp"

namespace listcheck::detail {
namespace {

using namespace std::string_literals;

// "8000:AFC9 9000:01"
std::string loaded(const std::string& file, std::string_view bytes, const ImageOptions& options = {}) {
  std::string text;
  for (const Segment& segment : read_image(file, bytes, options).segments) {
    text += fmt::format("{}{:04X}:", text.empty() ? "" : " ", segment.address);
    for (const std::uint8_t byte : segment.bytes) text += fmt::format("{:02X}", byte);
  }
  return text;
}

std::string refusal(const std::string& file, std::string_view bytes, const ImageOptions& options = {}) {
  return error_of<InputError>([&] { read_image(file, bytes, options); });
}

std::string tape_block(std::string block) {
  char parity = 0;
  for (const char byte : block) parity ^= byte;
  return std::string{static_cast<char>(block.size() + 1), 0} + block + parity;
}

const std::string kHex = ":02900000AFC9F6\n:01800000017E\n:00000001FF\n";

TEST(Image, APrgLoadsAtItsFirstTwoBytesWhateverTheCaseOfItsName) {
  EXPECT_EQ(loaded("game.prg", "\x01\x08\xEA\x60"), "0801:EA60");
  EXPECT_EQ(loaded("GAME.PRG", "\x01\x08\xEA\x60"), "0801:EA60");
  EXPECT_TRUE(contains(refusal("game.prg", "\x01\x08"), "too short"));
}

TEST(Image, ARawFileNeedsAnAddress) {
  EXPECT_EQ(loaded("game.bin", "\xAF\xC9", {.at = 0x8000}), "8000:AFC9");
  EXPECT_TRUE(contains(refusal("game.bin", "\xAF\xC9"), "game.bin: a raw image does not say where it loads"));
}

TEST(Image, RawCodeThatStartsLikeAnotherFormatIsStillRaw) {
  EXPECT_EQ(loaded("a.bin", ":00\xC9", {.at = 0}), "0000:3A3030C9");
  EXPECT_EQ(loaded("a.bin", "\x5A\x80\xC9", {.at = 0}), "0000:5A80C9");
}

TEST(Image, AnAddressMustAgreeWithTheFilesOwn) {
  EXPECT_EQ(loaded("a.prg", "\x01\x08\x60", {.at = 0x801}), "0801:60");
  EXPECT_TRUE(contains(refusal("a.prg", "\x01\x08\x60", {.at = 0x800}), "loads at $0801, not at $0800"));
}

TEST(Image, MayEndAtFFFFButNotPastIt) {
  EXPECT_EQ(loaded("a.bin", "ab", {.at = 0xFFFE}), "FFFE:6162");
  EXPECT_TRUE(contains(refusal("a.bin", "abc", {.at = 0xFFFE}), "past $FFFF"));
  EXPECT_TRUE(contains(refusal("a.prg", "\xFF\xFFxy"), "past $FFFF"));
  EXPECT_TRUE(
      contains(refusal("a.hex", ":02FFFF000102FD\n:00000001FF"), "a.hex:1: the image runs past $FFFF"));
  EXPECT_TRUE(contains(refusal("a.hex", ":020000040001F9\n:01800000017E\n"), "a.hex:2: the image runs past"));
}

TEST(Image, EmptyAndHugeFilesAreRefused) {
  EXPECT_TRUE(contains(refusal("a.gb", ""), "empty"));
  EXPECT_TRUE(contains(refusal("a.hex", ":00000001FF\n"), "loads no bytes"));
  EXPECT_TRUE(contains(refusal("a.gb", std::string(kImageFileLimit + 1, 'x')), "at most 16 MiB"));
}

TEST(Image, ObjectFilesAreRefusedWithWhatToUse) {
  EXPECT_TRUE(contains(refusal("a.bin", "\177ELF\1\1", {.at = 0}), "objcopy -O ihex"));
  EXPECT_TRUE(contains(refusal("a.o", "Uzna\x11\0\0\0"s, {.at = 0}), "ld65"));
}

TEST(Image, ASim65ProgramLoadsWhereItsHeaderSays) {
  EXPECT_EQ(loaded("a", "sim65\2\0\0\0\2\0\2\xEA\x60"s), "0200:EA60");
}

TEST(IntelHex, RecordsMayBeSparseAndOutOfOrderUnderAnyName) {
  EXPECT_EQ(loaded("a.ihx", kHex), "8000:01 9000:AFC9");
  EXPECT_EQ(loaded("a.out", kHex), "8000:01 9000:AFC9");
}

TEST(IntelHex, LineEndsMarksAndLetterCaseChangeNothing) {
  const std::string dos = "\r\n:02900000afc9f6 \r\n\r\n:01800000017e\r\n:00000001ff\r\n";
  std::string wide = "\xFF\xFE";
  for (const char c : dos) wide += {c, 0};
  for (const std::string& text : {dos + "\x1A", "\xEF\xBB\xBF" + dos, wide}) {
    EXPECT_EQ(loaded("a.txt", text), "8000:01 9000:AFC9");
  }
}

TEST(IntelHex, ExtendedRecordsMoveTheBaseAndStartRecordsLoadNothing) {
  EXPECT_EQ(loaded("a.hex",
                   ":020000020800F4\n:0100100001EE\n:020000040000FA\n:0100100002ED\n"
                   ":0400000500000010E7\n:00000001FF\n"),
            "0010:02 8010:01");
}

TEST(IntelHex, EachMistakeNamesItsLine) {
  EXPECT_TRUE(contains(refusal("a.hex", "\n:01800000017F\n"),
                       "a.hex:2: bad checksum: the record has $7F, and its bytes need $7E"));
  EXPECT_TRUE(
      contains(refusal("a.hex", ":02800000017D\n"), "a.hex:1: the record announces 2 bytes and holds 1"));
  EXPECT_TRUE(contains(refusal("a.hex", ":018000000G7E\n"), "a.hex:1: ':018000000G7E' is not"));
  EXPECT_TRUE(contains(refusal("a.hex", ":00000006FA\n"), "no record type $06"));
  EXPECT_TRUE(contains(refusal("a.hex", ":01800000017E\n"), "a.hex:1: the file is cut short"));
  EXPECT_TRUE(contains(refusal("a.hex", ":01800000017E\n:01800000027D\n"), "a.hex:2: $8000 is loaded twice"));
}

TEST(Cartridge, MapsBankZeroAndOneOther) {
  const std::string rom = std::string(0x4000, 'a') + std::string(0x4000, 'b') + std::string(0x4000, 'c');
  const Image first = read_image("a.GBC", rom), second = read_image("a.gb", rom, {.bank = 2});
  EXPECT_EQ(first.bank, 1U);
  EXPECT_EQ(second.bank, 2U);
  ASSERT_EQ(second.segments.at(0).bytes.size(), 0x8000U);
  EXPECT_EQ(first.segments[0].bytes[0x4000], 'b');
  EXPECT_EQ(second.segments[0].bytes[0x3FFF], 'a');
  EXPECT_EQ(second.segments[0].bytes[0x4000], 'c');
  EXPECT_TRUE(contains(refusal("a.gb", rom, {.bank = 3}), "no bank 3: the cartridge's last is 2"));
  EXPECT_EQ(loaded("unpadded.gb", "\xC9"), "0000:C9");
}

TEST(Tape, LoadsCodeAndPassesOverBasic) {
  const std::string basic = tape_block("\0\0loader    \1\0\0\0\1\0"s) + tape_block("\xFFx");
  const std::string data = tape_block("\xFF\xAF\xC9");
  const std::string code = tape_block("\0\3ring      \2\0\0\x80\0\x80"s) + data;
  EXPECT_EQ(loaded("a.tap", basic + code), "8000:AFC9");
  EXPECT_TRUE(contains(refusal("a.tap", basic), "no CODE block"));
  EXPECT_TRUE(contains(refusal("a.tap", code + data), "no header says where block 3 loads"));
  EXPECT_TRUE(contains(refusal("a.tap", code.substr(0, code.size() - 1)), "block 2 is cut short"));
  EXPECT_TRUE(contains(refusal("a.tap", code.substr(0, code.size() - 1) + "x"), "bad checksum"));
}

TEST(Nex, SkipsTheScreenAndMapsBanksFiveTwoAndTheEntryBank) {
  std::string nex = "NextV1.2" + std::string(504, 0);
  nex[10] = 2;
  nex[18] = nex[18 + 2] = nex[18 + 5] = nex[18 + 9] = 1;
  nex[139] = 9;
  nex += std::string(6912, 's');
  for (const char bank : {'5', '2', '0', '9'}) nex += std::string(0x4000, bank);
  const Segment all = read_image("a.nex", nex).segments.at(0);
  EXPECT_EQ(all.address, 0x4000);
  EXPECT_EQ(std::string(all.bytes.begin(), all.bytes.end()),
            std::string(0x4000, '5') + std::string(0x4000, '2') + std::string(0x4000, '9'));
  EXPECT_EQ(read_image("a.nex", nex, {.bank = 0}).segments.at(0).bytes.back(), '0');
  EXPECT_TRUE(contains(refusal("a.nex", nex, {.bank = 1}), "no bank 1"));
  EXPECT_TRUE(contains(refusal("a.nex", nex.substr(0, 40000)), "cut short"));
}

}  // namespace
}  // namespace listcheck::detail
