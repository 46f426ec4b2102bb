#pragma once

#include <listcheck/listcheck.hpp>

#include "impls/soa-roots/soa_roots.hpp"

namespace soa_roots {

template <int kUsable, int kTypes, Fault kFault = Fault::none>
struct Adapter {
  static constexpr listcheck::Shape shape{
      .capacity = kUsable,
      .lists = kTypes,
      .first = 1,
      .null = 0,
      .tolerates = listcheck::Misuse::free_node | listcheck::Misuse::null |
                   (kFault == Fault::trusts_type ? listcheck::Misuse::wrong_list : listcheck::Misuse::none)};

  void init() { objects.init(); }
  auto push_front(int list, int value) { return objects.add(list, value); }
  void remove(int list, std::uint8_t node) { objects.remove(list, node); }

  static auto reserved() { return std::array{0}; }
  auto head(int list) const { return objects.root[list]; }
  auto next(std::uint8_t node) const { return objects.next[node]; }
  auto prev(std::uint8_t node) const { return objects.prev[node]; }
  auto value(std::uint8_t node) const { return objects.symbol[node]; }
  auto used(std::uint8_t node) const { return objects.used[node]; }

  Objects<kUsable + 1, kTypes, kFault> objects;
};

template <Fault kFault = Fault::none>
using Full = Adapter<127, 4, kFault>;
template <Fault kFault = Fault::none>
using Small = Adapter<4, 2, kFault>;

}  // namespace soa_roots
