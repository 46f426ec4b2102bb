// What real assemblers and linkers wrote, from the folder that LISTCHECK_FORMATS names.
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <set>

#include "machine/image/image.hpp"
#include "machine/symbols/symbol_table.hpp"
#include "support/errors.hpp"
#include "tests/helpers/expect.hpp"

namespace listcheck::detail {
namespace {

struct Labels {
  const char* file;
  std::vector<std::pair<const char*, std::int64_t>> values;
};

const char* const kLongName = "_list_init_with_a_name_longer_than_thirty_two";

const Labels kLabels[] = {
    {"64tass/t.sym", {{"list_init", 0x801}, {"head", 2}, {"POOL_SIZE", 8}, {"MASK", 10}}},
    {"64tass/t.lbl", {{"next", 0x810}, {"list_pop.done", 0x80F}, {"_loop", 0x803}}},
    {"64tass/t.dump", {{"head", 2}, {"done", 0x80F}, {"list_init._loop", 0x803}}},
    {"acme/t.sym", {{"list_init", 0x801}, {"next", 0x810}, {"POOL_SIZE", 8}}},
    {"acme/t.lbl", {{"list_pop", 0x80D}, {"head", 2}}},
    {"ca65/t.lbl", {{"list_init", 0x801}, {"next", 0x813}, {"@loop", 0x803}}},
    {"ca65/t_nodebug.lbl", {{"list_init", 0x801}, {"POOL_SIZE", 8}}},
    {"ca65/t.dbg",
     {{"list_pop::done", 0x80F}, {"list_peek::done", 0x812}, {"@loop", 0x803}, {"POOL_SIZE", 8}}},
    {"cc65/t.lbl", {{kLongName, 0x267}, {"sp", 0}, {"_next", 0x37F}}},
    {"cc65/t.map", {{"_main", 0x28C}, {"sp", 0}, {"__BSS_RUN__", 0x37F}}},
    {"dasm/t.sym", {{"list_pop_with_a_name_longer_than_24", 0x80D}, {"loop", 0x803}, {"next", 0x810}}},
    {"xa65/t.sym", {{"list_pop", 0x80D}, {"loop", 0x803}}},
    {"pasmo/t.sym", {{"list_init", 0xC000}, {"next", 0xC00F}, {"POOL_SIZE", 8}}},
    {"pasmo/t.pub", {{"list_init", 0xC000}}},
    {"gnu-z80/z80.nm", {{"list_pop", 0x400B}, {"next", 0xC001}}},
    {"gnu-z80/z80n.nm", {{"list_pop", 0x400B}}},
    {"gnu-z80/gbz80.nm", {{"head", 0xC000}}},
    {"gnu-z80/z80.map", {{"list_init", 0x4000}, {"__Hbss", 0xC009}}},
    {"gnu-z80/z80n.map", {{"list_init", 0x4000}}},
    {"gnu-z80/gbz80.map", {{"list_init", 0x4000}}},
    {"rgbds/t.sym", {{"ListInit.loop", 0x155}, {"ListPop", 0x4000}, {"hHead", 0xFF80}, {"POOL_SIZE", 8}}},
    {"rgbds/t.map", {{"ListInit.loop", 0x155}, {"ListPop", 0x4000}, {"wNext", 0xC000}}},
    {"sdcc/z80/t.noi", {{kLongName, 0x223}, {"_head", 0x8009}, {"l__DATA", 9}}},
    {"sdcc/z80/t.map", {{kLongName, 0x223}, {"_head", 0x8009}, {"gsinit", 0x23B}}},
    {"sdcc/z80n/t.noi", {{"_f_bb", 0x20A}}},
    {"sdcc/z80n/t.map", {{"_f_bb", 0x20A}}},
    {"sdcc/sm83/t.noi", {{"_next", 0xC000}}},
    {"sdcc/sm83/t.map", {{"_next", 0xC000}}},
    {"sjasmplus/t.sym", {{"pool.next", 0xC00F}, {"pop", 0xC00A}, {"NEG_ONE", -1}, {"Node", 3}}},
    {"sjasmplus/t.exp", {{"list_init", 0xC000}}},
    {"sjasmplus/t.sld", {{"list_init.loop", 0xC005}, {"head", 0xC00E}, {"NEG_ONE", -1}, {"Node.val", 1}}},
    {"sjasmplus/t.cspect.map", {{"list_init.loop", 0xC005}, {"pool.next", 0xC00F}, {"Node.val", 1}}},
};

const std::pair<const char*, const char*> kRefusedSymbols[] = {
    {"ca65/t.map", "-Ln or --dbgfile"}, {"sdcc/z80/t.sym", ".noi"},  {"sdcc/z80n/t.sym", ".noi"},
    {"sdcc/sm83/t.sym", ".noi"},        {"gnu-z80/z80.coff", "-nm"}, {"sjasmplus/t.labels", "--sym or --sld"},
};

struct Code {
  const char* file;
  std::uint16_t address;
  std::uint8_t byte;
  std::optional<std::uint32_t> bank;
};

const Code kCode[] = {
    {"64tass/t.prg", 0x801, 0xA2},     {"acme/t.prg", 0x80F, 0x60},      {"dasm/t.prg", 0x80D, 0xA5},
    {"gnu-z80/z80.hex", 0x400B, 0x3A}, {"pasmo/t.hex", 0xC00A, 0x3A},    {"pasmo/t.tap", 0xC00A, 0x3A},
    {"sjasmplus/t.nex", 0xC00A, 0x3A}, {"rgbds/t.gb", 0x150, 0x21},      {"rgbds/t.gb", 0x4000, 0xF0, 2},
    {"sdcc/z80/t.ihx", 0x25B, 0x21},   {"sdcc/z80n/t.ihx", 0x25B, 0x21}, {"sdcc/sm83/t.ihx", 0x8, 0xD9},
};

class ToolOutput : public ::testing::Test {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("LISTCHECK_FORMATS");
    if (folder == nullptr) GTEST_SKIP() << "LISTCHECK_FORMATS does not name a folder of samples";
    folder_ = folder;
  }

  std::string bytes(const std::string& file) const {
    return read_bytes(folder_ + "/" + file, kSymbolFileLimit);
  }

  std::vector<std::string> files_ending(const std::set<std::string>& extensions) const {
    std::vector<std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder_)) {
      if (extensions.contains(entry.path().extension()))
        files.push_back(entry.path().lexically_relative(folder_));
    }
    EXPECT_FALSE(files.empty());
    return files;
  }

  std::string folder_;
};

TEST_F(ToolOutput, SymbolFilesGiveTheRightAddresses) {
  for (const Labels& labels : kLabels) {
    const SymbolTable table({read_symbols(labels.file, bytes(labels.file))});
    for (const auto& [name, value] : labels.values) {
      EXPECT_EQ(table.explain(name), "") << labels.file;
      EXPECT_EQ(table.find(name).value, value) << labels.file << " " << name;
    }
  }
}

TEST_F(ToolOutput, TheOtherSymbolFilesAreRefusedWithWhatToUse) {
  for (const auto& refused : kRefusedSymbols) {
    EXPECT_TRUE(contains(error_of<InputError>([&] { read_symbols(refused.first, bytes(refused.first)); }),
                         refused.second));
  }
}

TEST_F(ToolOutput, NoSymbolFileOrImageIsLeftUntested) {
  std::set<std::string> tested;
  for (const Labels& labels : kLabels) tested.insert(labels.file);
  for (const auto& refused : kRefusedSymbols) tested.insert(refused.first);
  for (const Code& code : kCode) tested.insert(code.file);
  for (const std::string& file :
       files_ending({".sym", ".lbl", ".dump", ".dbg", ".map", ".nm", ".pub", ".noi", ".exp", ".sld",
                     ".labels", ".prg", ".hex", ".ihx", ".gb", ".tap", ".nex"})) {
    EXPECT_TRUE(tested.contains(file)) << file;
  }
}

TEST_F(ToolOutput, DebugFilesGiveSourceLines) {
  const SymbolTable ld65({read_symbols("t.dbg", bytes("ca65/t.dbg"))});
  EXPECT_EQ(ld65.line_at(unbanked(0x804)).value().line, 11U);
  EXPECT_EQ(ld65.find("done").status, Lookup::Status::ambiguous);
  const SymbolTable sjasmplus({read_symbols("t.sld", bytes("sjasmplus/t.sld"))});
  EXPECT_EQ(sjasmplus.line_at(unbanked(0xC007)).value().line, 10U);
}

TEST_F(ToolOutput, ImagesPutTheirCodeWhereItsLabelIs) {
  for (const Code& code : kCode) {
    std::vector<int> memory(0x10000, -1);
    for (const Segment& segment : read_image(code.file, bytes(code.file), {.bank = code.bank}).segments) {
      std::copy(segment.bytes.begin(), segment.bytes.end(), memory.begin() + segment.address);
    }
    EXPECT_EQ(memory[code.address], code.byte) << code.file;
  }
}

TEST_F(ToolOutput, RawFilesLoadWholeAndOnlyWithAnAddress) {
  for (const std::string& file : files_ending({".bin", ".raw"})) {
    const std::vector<std::uint8_t> loaded =
        read_image(file, bytes(file), {.at = 0x4000}).segments.at(0).bytes;
    EXPECT_EQ(std::string(loaded.begin(), loaded.end()), bytes(file)) << file;
    EXPECT_TRUE(contains(error_of<InputError>([&] { read_image(file, bytes(file)); }), "give its address"));
  }
}

TEST_F(ToolOutput, CoffFilesAreNoImages) {
  for (const std::string& file : files_ending({".coff"})) {
    EXPECT_TRUE(contains(error_of<InputError>([&] { read_image(file, bytes(file), {.at = 0}); }), "objcopy"));
  }
}

}  // namespace
}  // namespace listcheck::detail
