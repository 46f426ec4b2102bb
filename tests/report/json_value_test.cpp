#include "report/json_value.hpp"

#include <gtest/gtest.h>

namespace listcheck::detail {
namespace {

TEST(JsonValue, PairsMakeAnObjectInTheirOrderAndAnythingElseAnArray) {
  const Json json{{"z", {"next", 3}}, {"a", {{"is", true}}}, {"none", Json()}, {"empty", Json::array()}};
  EXPECT_EQ(json.dump(), R"({"z":["next",3],"a":{"is":true},"none":null,"empty":[]})");
}

TEST(JsonValue, EveryKindSurvivesItsText) {
  const std::string text =
      R"({"n":[18446744073709551615,-9223372036854775808,0.25,1.0],"o":{},"s":"\"\n","t":false})";
  EXPECT_EQ(Json::parse(text).dump(), text);
}

TEST(JsonValue, AKeyThatIsSetAgainKeepsItsPlace) {
  Json json{{"a", 1}, {"b", 2}};
  json.update({{"c", std::vector<std::uint8_t>{3}}, {"a", -4}});
  EXPECT_EQ(json.dump(), R"({"a":-4,"b":2,"c":[3]})");
}

TEST(JsonValue, AnOptionalIsItsValueOrNull) {
  const Json json{{"some", std::optional<std::uint32_t>(0)}, {"none", std::optional<std::uint32_t>()}};
  EXPECT_EQ(json.dump(), R"({"some":0,"none":null})");
}

TEST(JsonValue, TextThatIsCutShortIsNull) { EXPECT_EQ(Json::parse(R"({"change":[1,)").dump(), "null"); }

TEST(JsonValue, BytesThatAreNotUtf8AreReplaced) { EXPECT_EQ(Json("a\xFF").dump(), "\"a\uFFFD\""); }

}  // namespace
}  // namespace listcheck::detail
