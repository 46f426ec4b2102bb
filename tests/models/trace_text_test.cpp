#include "models/trace_text.hpp"

#include <gtest/gtest.h>

#include "support/errors.hpp"
#include "tests/helpers/expect.hpp"
#include "tests/helpers/operations.hpp"

namespace listcheck::detail {
namespace {

const SubjectSpec kLists = [] {
  SubjectSpec subject = with_operations(
      {.name = "lists", .capacity = 8, .lists = 4, .free = FreeKind::caller, .start = Start::adopt},
      {{"add", "push_front"},
       {"insert_after", "insert_after"},
       {"remove", "remove"},
       {"move_back", "move_back"},
       {"swap", "swap"},
       {"turn", "reverse"}});
  add_parameter(subject.operations.back(), {.name = "by", .least = -2, .most = 7}, subject);
  return subject;
}();

const std::string kClean = "a = add list=2 value=$41\nremove node=a\n";

Steps parsed(std::string_view text) { return parse_trace(text, "x.trace", kLists); }

std::string refusal(std::string_view text) {
  return error_of<InputError>([&] { parsed(text); });
}

TEST(TraceText, ReadsEveryVariable) {
  EXPECT_EQ(
      parsed("a = add list=2 value=65 slot=7 noise=9\nmove_back node=a from=2 list=1\nremove node=null"),
      (Steps{{{{2, 0, 7, 0, 0, 65}}, 0, 9}, {{{1, 2, 0}}, 3}, {{{kOwnList, 0, kNullNode}}, 2}}));
}

TEST(TraceText, AnOmittedNumberIsItsLeast) { EXPECT_EQ(parsed("turn"), parsed("turn by=-2")); }

TEST(TraceText, WritesWhatItReads) {
  const std::string text =
      "repeat 3 add list=0 value=0\na = add list=3 value=$FF slot=2\nb = insert_after at=a value=1 noise=1\n"
      "move_back list=0 node=b\nremove list=1 node=a\nremove node=null\n"
      "swap node=@7 at=b\nturn list=1 by=-1\nturn list=0 by=5\n";
  EXPECT_EQ(format_trace(parsed(text), kLists), text);
}

TEST(TraceText, ReadsFilesAsPeopleSaveThem) {
  std::string utf16 = "\xFF\xFE";
  for (const char letter : kClean) utf16 += {letter, '\0'};
  for (const std::string& text : {
           std::string("\xEF\xBB\xBF"
                       "a = add list=2 value=65\r\n\r\nremove node=a\r\n"),
           std::string("\tA\t=\tADD  List = 2\tVALUE =41H # a comment\n\n  REMOVE NODE=a"),
           std::string("a=add value=0x41 list=%10\rremove node=A\r"),
           utf16,
       }) {
    EXPECT_EQ(parsed(text), parsed(kClean)) << text;
  }
}

TEST(TraceText, NamesTheFileTheLineAndTheCause) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"remov node=a", "did you mean 'remove'?"},
      {"remove node=b", "no earlier step is named 'b'"},
      {"remove node=3", "takes a name, not a handle"},
      {"remove", "remove needs node=NAME"},
      {"add list=4", "list is 4, but must be from 0 to 3"},
      {"add value=256", "value is 256, but must be from 0 to 255"},
      {"add value=-1", "value needs a number"},
      {"add value=1 value=2", "value is given twice"},
      {"turn by=6", "by is 6, but must be from -2 to 5"},
      {"turn by=-3", "by is -3, but must be from -2 to 5"},
      {"swap node=a", "swap needs at=NAME"},
      {"remove node=@8", "is 8, but must be from 0 to 7"},
      {"add key=1", "'key'"},
      {"add 5", "expected NAME=VALUE"},
      {"b = remove node=a", "gives no node to name"},
      {"repeat 1000000 add", "longer than the limit of 1,000,000 operations"},
      {"repeat 99999999999999999999999 add", "repeat needs a number"},
  };
  for (const auto& [line, cause] : mistakes) {
    const std::string message = refusal(std::string("a = add\n\n") + line);
    EXPECT_TRUE(contains(message, "x.trace:3: "));
    EXPECT_TRUE(contains(message, cause));
  }
}

}  // namespace
}  // namespace listcheck::detail
