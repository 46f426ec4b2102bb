#include "support/encoding.hpp"

#include <gtest/gtest.h>

namespace listcheck::detail {
namespace {

using namespace std::string_view_literals;

TEST(Encoding, ReadsEveryEncodingAndLineEndAsTheCleanFile) {
  for (const std::string_view saved :
       {"a\r\nb\r\n"sv, "a\rb\r"sv, "\xEF\xBB\xBF\x61\nb\n"sv, "a\nb\n\x1A"sv,
        "\xFF\xFE\x61\0\r\0\n\0b\0\n\0"sv, "\xFE\xFF\0a\0\n\0b\0\n"sv, "a\0\n\0b\0\n\0"sv}) {
    EXPECT_EQ(decode_text(saved), "a\nb\n");
  }
}

TEST(Encoding, JoinsSurrogatePairs) {
  EXPECT_EQ(decode_text("\xFF\xFE\x3D\xD8\x00\xDE"sv), "\xF0\x9F\x98\x80");
}

TEST(Encoding, HalfASurrogatePairCostsNothingButItself) {
  EXPECT_EQ(decode_text("\xFF\xFE#\0\x3D\xD8\n\0b\0"sv), "#\nb");
  EXPECT_EQ(decode_text("\xFE\xFF\xDE\0\0b"sv), "b");
  std::string long_file = "\xFF\xFE\x3D\xD8";
  for (int i = 0; i < 100'000; ++i) long_file += "x\0"sv;
  EXPECT_EQ(decode_text(long_file), std::string(100'000, 'x'));
}

TEST(Encoding, AFileCutInsideACharacterEndsInAReplacement) {
  EXPECT_EQ(decode_text("\xFF\xFEx\0y"sv), "x\uFFFD");
}

}  // namespace
}  // namespace listcheck::detail
