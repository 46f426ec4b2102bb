// The examples that the structures' authors published, value for value.
#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <set>

#include "impls/hash/hash.hpp"
#include "impls/soa-roots/soa_roots.hpp"

namespace {

TEST(SoaRoots, FollowsThePublishedWalkThrough) {
  using Links = std::map<int, std::pair<int, int>>;
  struct Row {
    bool adds;
    char symbol;
    int type;
    int slot;
    std::pair<int, int> roots;
    Links changes;
  };
  const Row rows[] = {
      {true, 'A', 0, 1, {1, 0}, {{1, {0, 0}}}},
      {true, 'B', 0, 2, {2, 0}, {{2, {1, 0}}, {1, {0, 2}}}},
      {true, 'X', 1, 3, {2, 3}, {{3, {0, 0}}}},
      {true, 'Y', 1, 4, {2, 4}, {{4, {3, 0}}, {3, {0, 4}}}},
      {true, 'C', 0, 5, {5, 4}, {{5, {2, 0}}, {2, {1, 5}}}},
      {true, 'Z', 1, 6, {5, 6}, {{6, {4, 0}}, {4, {3, 6}}}},
      {false, 'B', 0, 2, {5, 6}, {{5, {1, 0}}, {1, {0, 5}}, {2, {0, 0}}}},
      {false, 'C', 0, 5, {1, 6}, {{1, {0, 0}}, {5, {0, 0}}}},
      {false, 'A', 0, 1, {0, 6}, {}},
  };
  soa_roots::Objects<64, 4> objects;
  objects.init();
  Links expected;
  for (const Row& row : rows) {
    SCOPED_TRACE(row.symbol);
    if (row.adds) {
      EXPECT_EQ(objects.add(row.type, row.symbol), row.slot);
    } else {
      EXPECT_EQ(objects.symbol[row.slot], row.symbol);
      objects.remove(row.type, row.slot);
    }
    EXPECT_EQ(objects.symbol[row.slot], row.adds ? row.symbol : '-');
    EXPECT_EQ((std::pair<int, int>(objects.root[0], objects.root[1])), row.roots);
    for (const auto& [slot, links] : row.changes) expected[slot] = links;
    for (int slot = 0; slot < 64; ++slot)
      EXPECT_EQ((std::pair<int, int>(objects.next[slot], objects.prev[slot])), expected[slot])
          << "slot " << slot;
  }
}

using Table = hash::Table<1024, 512>;
using Ids = std::multiset<std::uint32_t>;

Ids ids_in(const Table& table) {
  Ids ids;
  Table::Iterator iterator(table);
  while (const hash::Object* object = iterator.next()) ids.insert(object->id);
  return ids;
}

TEST(Hash, FollowsThePublishedExample) {
  const auto table = std::make_unique<Table>();
  table->init();
  for (const std::uint32_t id : {0, 14, 271334, 512, 5120}) ASSERT_NE(table->add(id, 0), nullptr);
  EXPECT_EQ(ids_in(*table), (Ids{0, 14, 512, 5120, 271334}));

  Ids first_bucket;
  for (const hash::Object* object = table->chains[0].first; object != nullptr; object = object->next)
    first_bucket.insert(object->id);
  EXPECT_EQ(first_bucket, (Ids{0, 512, 5120}));

  EXPECT_EQ(table->find(5120)->id, 5120U);
  EXPECT_TRUE(table->destroy(0));
  EXPECT_TRUE(table->destroy(5120));
  EXPECT_EQ(table->remove(271334)->id, 271334U);
  EXPECT_EQ(table->destroyed, 2U);
  EXPECT_EQ(ids_in(*table), (Ids{14, 512}));
}

}  // namespace
