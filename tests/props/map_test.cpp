// Maps, with one fault each.
#include <gtest/gtest.h>

#include <listcheck/run.hpp>

#include "impls/hash/adapter.hpp"

namespace {

using Small = hash::Adapter<8, 4>;

struct ComparesHalfTheKey : Small {
  hash::Object* find(std::uint32_t key) const {
    hash::Object* object = head(bucket(key));
    while (object != nullptr && (object->id & 0xFFFF) != (key & 0xFFFF)) object = object->next;
    return object;
  }
};

struct DestroysTwice : Small {
  bool destroy(std::uint32_t key) { return Small::destroy(key) && ++table.destroyed != 0; }
};

struct SkipsTheLastBucket : Small {
  void iterate(void (*visit)(hash::Object*)) const {
    Small::iterate([&](hash::Object* object) {
      if (bucket(object->id) != 3) visit(object);
    });
  }
};

struct FilesByAnotherRule : Small {
  static int bucket(std::uint32_t key) { return static_cast<int>(key >> 1 & 3); }
};

template <class S>
std::pair<std::string, long> signature_and_length() {
  const listcheck::Verdict verdict = listcheck::check<S>("map", {.seed = 3, .cases = 2000});
  return {verdict.signature, std::count(verdict.trace.begin(), verdict.trace.end(), '\n')};
}

TEST(Map, FailsWhenFindComparesHalfTheKey) {
  EXPECT_EQ(signature_and_length<ComparesHalfTheKey>(), std::pair(std::string("result"), 2L));
}

TEST(Map, FailsWhenAnObjectIsDestroyedTwice) {
  EXPECT_EQ(signature_and_length<DestroysTwice>(), std::pair(std::string("ownership"), 2L));
}

TEST(Map, FailsWhenTheIteratorMissesABucket) {
  EXPECT_EQ(signature_and_length<SkipsTheLastBucket>(), std::pair(std::string("result"), 2L));
}

TEST(Map, FailsWhenAKeyIsInTheWrongBucket) {
  EXPECT_EQ(signature_and_length<FilesByAnotherRule>(), std::pair(std::string("root"), 1L));
}

}  // namespace
