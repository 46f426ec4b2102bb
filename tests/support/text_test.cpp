#include "support/text.hpp"

#include <gtest/gtest.h>

#include "support/nearest.hpp"

namespace listcheck::detail {
namespace {

TEST(Text, ReadsEverySpellingOfANumber) {
  for (const char* word : {"65", "065", "$41", "0x41", "0X41", "41h", "41H", "%1000001", "0b1000001"}) {
    EXPECT_EQ(parse_number(word), 65U) << word;
  }
  EXPECT_EQ(parse_number("0b1h"), 0xB1U);
}

TEST(Text, RefusesWhatIsNoNumber) {
  for (const char* word : {"", "$", "0x", "ffh", "-1", "1.5", "%2", "18446744073709551616"}) {
    EXPECT_FALSE(parse_number(word)) << word;
  }
}

TEST(Text, EscapesControlCharactersAndBrokenUtf8) {
  EXPECT_EQ(printable("a\x1B[0m\xC3\xA9\xFF\xC2\x9B"), "a\\x1B[0m\xC3\xA9\\xFF\\xC2\\x9B");
}

TEST(Text, QuotesWordsForTheShellOnlyWhenNeeded) {
  EXPECT_EQ(shell_word("a/b.trace"), "a/b.trace");
  EXPECT_EQ(shell_word("it's $x"), "'it'\\''s $x'");
}

TEST(Text, CountsInWords) {
  EXPECT_EQ(counted(1, "node"), "1 node");
  EXPECT_EQ(counted(1234567, "node"), "1,234,567 nodes");
}

TEST(Text, ARunOfSeparatorsPartsTwoWords) {
  EXPECT_EQ(words_in(", a,, bc d ", ", "), (std::vector<std::string>{"a", "bc", "d"}));
  EXPECT_TRUE(words_in(" ,", ", ").empty());
}

TEST(Text, ARangeWithAnEmptyEndIsNoLoneValue) {
  EXPECT_EQ(split_range("1..$FF").first, "1");
  EXPECT_EQ(split_range("1..$FF").last, "$FF");
  EXPECT_EQ(split_range("1..").last, "");
  EXPECT_FALSE(split_range("pool.size").last.has_value());
}

TEST(Nearest, SuggestsOnlyCloseNames) {
  const std::vector<std::string> names{"head", "tail", "push_front"};
  EXPECT_EQ(nearest("haed", names), "head");
  EXPECT_EQ(nearest("PUSH-FRONT", names), "push_front");
  EXPECT_EQ(nearest("push", names), "push_front");
  EXPECT_EQ(nearest("zebra", names), std::nullopt);
  const std::vector<std::string> letters{"N", "Q"};
  EXPECT_EQ(nearest("T", letters), std::nullopt);
  EXPECT_EQ(nearest("q", letters), "Q");
}

}  // namespace
}  // namespace listcheck::detail
