// std::unordered_map, as a table: values by key, whose entries may move.
#include <listcheck/listcheck.hpp>
#include <unordered_map>

namespace {

using namespace listcheck;
using Key = std::uint64_t;

struct UnorderedMap {
  static constexpr TableShape shape{
      .capacity = 64, .key_bits = 64, .duplicates = Duplicates::replace, .when_full = WhenFull::grow};

  static void listcheck_operations(Operations<UnorderedMap>& ops) {
    ops.add("insert_or_assign", does::insert,
            [](UnorderedMap& s, Key key, int value) { s.map.insert_or_assign(key, value); });
    ops.add("find", does::find, [](UnorderedMap& s, Key key) {
      const auto found = s.map.find(key);
      return found == s.map.end() ? nullptr : &found->second;
    });
    ops.add("erase", does::remove, [](UnorderedMap& s, Key key) { return s.map.erase(key) == 1; });
    ops.add("clear", does::clear, [](UnorderedMap& s) { s.map.clear(); });
    ops.add("rehash", does::nothing, takes(a_number("buckets", 0, 130)),
            [](UnorderedMap& s, int buckets) { s.map.rehash(buckets); });
    ops.size([](UnorderedMap& s) { return s.map.size(); });
    ops.entries([](UnorderedMap& s, auto visit) {
      for (const auto& [key, value] : s.map) visit(key, value);
    });
  }

  // Optional: it tells the search which keys collide.
  std::size_t bucket(Key key) const { return map.bucket(key); }

  std::unordered_map<Key, int> map;
};

}  // namespace

LISTCHECK_SUBJECT(UnorderedMap, "std-unordered-map");
