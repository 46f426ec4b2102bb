#pragma once

#include "props/chain.hpp"

namespace listcheck::detail {

// The definition of the structural properties: reads the subject one field at a time, and says what is wrong.
// Expectation is the fast way to the same verdict.
class Walk {
 public:
  Walk(Subject& subject, Reference& reference, Findings& findings);

  void check();
  void check_sentinels();
  // After a check that found nothing: the reference takes on the orders that are the subject's to choose.
  void adopt_orders();

 private:
  void check_list(std::uint32_t list);
  void check_roots(std::uint32_t list, const Chain& chain, bool has_right_members);
  void check_order(std::uint32_t list, const Chain& chain);
  void check_bucket(std::uint32_t bucket, const Chain& chain);
  void check_end(const Chain& chain, Word null, std::span<const Word> right);
  void check_back_links(const Chain& chain, Field prev, Word null, bool wraps, Property property);
  void check_nodes();
  std::optional<Cell> link_that_loses(Slot lost);
  void check_free_nodes();
  void check_reuse(const Chain& chain);

  bool has_right_members(std::uint32_t list, const Chain& chain) const;
  std::vector<Word> lost_starts(std::span<const Slot> reached, std::span<const Slot> members, Field link,
                                Word end);
  void expect_link(Property property, Cell cell, Word expected, Word null);
  void expect_number(Property property, Cell cell, Word expected);
  Word handle_or(std::span<const Slot> nodes, std::size_t place, Word null) const;
  std::string name(Cell cell) const;
  std::string list_name(std::uint32_t list) const;

  Subject& subject_;
  const SubjectSpec& spec_;
  Reference& reference_;
  const Model& model_;
  const NodeIndex& nodes_;
  Findings& findings_;
  ChainReader chains_;
  std::vector<std::uint16_t> times_reached_;
  std::vector<Slot> older_;
};

}  // namespace listcheck::detail
