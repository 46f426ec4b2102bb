#include "fuzz/campaign/worker_message.hpp"

#include <gtest/gtest.h>

namespace listcheck::detail {
namespace {

TEST(WorkerMessage, ArrivesAsItWasSent) {
  const WorkerMessage sent{WorkerMessage::Kind::failed,       kNoEntry,
                           std::string("a\0\xFF", 3),         {0, kFeatures - 1},
                           {Property::root, Property::count}, true};
  const WorkerMessage got = WorkerMessage::unpack(sent.packed());
  EXPECT_EQ(got.kind, sent.kind);
  EXPECT_EQ(got.entry, sent.entry);
  EXPECT_EQ(got.input, sent.input);
  EXPECT_EQ(got.features, sent.features);
  EXPECT_EQ(got.broken, sent.broken);
  EXPECT_TRUE(got.follows_a_failure);
}

}  // namespace
}  // namespace listcheck::detail
