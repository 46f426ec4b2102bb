#include "support/varint.hpp"

#include <gtest/gtest.h>

namespace listcheck::detail {
namespace {

TEST(Varint, IsLeb128AndComesBackAtEveryLength) {
  std::string bytes;
  put_varint(bytes, 624'485);
  EXPECT_EQ(bytes, "\xE5\x8E\x26");
  for (unsigned bits = 0; bits < 64; ++bits) {
    bytes.clear();
    put_varint(bytes, ~std::uint64_t{0} >> bits);
    bytes += "rest";
    std::string_view rest = bytes;
    std::uint64_t number = 0;
    EXPECT_TRUE(take_varint(rest, number));
    EXPECT_EQ(number, ~std::uint64_t{0} >> bits);
    EXPECT_EQ(rest, "rest");
  }
}

TEST(Varint, OneThatIsCutShortOrNeverEndsIsRefused) {
  for (const std::string& bytes :
       {std::string(), std::string("\xE5\x8E"), std::string(11, '\x80') + '\x01'}) {
    std::string_view rest = bytes;
    std::uint64_t number = 0;
    EXPECT_FALSE(take_varint(rest, number));
  }
}

}  // namespace
}  // namespace listcheck::detail
