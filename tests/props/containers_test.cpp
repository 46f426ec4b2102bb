// Boost.Container's own lists as subjects: sound code that nobody here wrote, with nodes on the heap.
#include <boost/container/list.hpp>
#include <boost/container/slist.hpp>
#include <listcheck/gtest.hpp>
#include <map>

namespace {

// A handle is the address of an element. Its neighbours are whatever its iterator leads to.
template <class List>
struct Container {
  static constexpr listcheck::Shape shape{.capacity = 16, .lists = 2};
  using Iterator = typename List::iterator;

  int* push_front(int list, int value) { return adopt(list, lists[list].insert(lists[list].begin(), value)); }
  int* insert_before(int list, int* at, int value) {
    return adopt(list, lists[list].insert(places[at].at, value));
  }
  void remove(int list, int* node) { lists[list].erase(places[node].at); }
  bool pop_front(int list) { return !lists[list].empty() && (lists[list].pop_front(), true); }
  void clear(int list) { lists[list].clear(); }
  void remove_if(int list, int value) { lists[list].remove(value); }
  int* find(int list, int value) {
    return node_at(list, std::find(lists[list].begin(), lists[list].end(), value));
  }
  void move_front(int* node, int from, int list) {
    if (node != head(list)) lists[list].splice(lists[list].begin(), lists[from], places[node].at);
    places[node].list = list;
  }
  void splice(int from, int list) {
    for (int& element : lists[from]) places[&element].list = list;
    lists[list].splice(lists[list].end(), lists[from]);
  }

  int* head(int list) { return node_at(list, lists[list].begin()); }
  int* next(int* node) { return node_at(places[node].list, std::next(places[node].at)); }
  int value(int* node) const { return *node; }
  auto size(int list) const { return lists[list].size(); }

  int* node_at(int list, Iterator at) { return at == lists[list].end() ? nullptr : &*at; }
  int* adopt(int list, Iterator at) {
    places[&*at] = {list, at};
    return &*at;
  }

  struct Place {
    int list;
    Iterator at;
  };
  List lists[2];
  std::map<int*, Place> places;
};

struct List : Container<boost::container::list<int>> {
  int* push_back(int list, int value) { return adopt(list, lists[list].insert(lists[list].end(), value)); }
  bool pop_back(int list) { return !lists[list].empty() && (lists[list].pop_back(), true); }
  int* tail(int list) { return lists[list].empty() ? nullptr : &lists[list].back(); }
  int* prev(int* node) { return node == head(places[node].list) ? nullptr : &*std::prev(places[node].at); }
};

struct Slist : Container<boost::container::slist<int>> {
  int* insert_after(int list, int* at, int value) {
    return adopt(list, lists[list].insert_after(places[at].at, value));
  }
};

// The canary: the same adapter must be able to fail.
struct BackwardSlist : Slist {
  int* insert_after(int list, int* at, int value) { return insert_before(list, at, value); }
};

LISTCHECK_TEST(BoostContainer, ListPasses, List, .seed = 1, .cases = 40)
LISTCHECK_TEST(BoostContainer, SlistPasses, Slist, .seed = 1, .cases = 40)

TEST(BoostContainer, InsertingOnTheWrongSideFails) {
  const listcheck::Verdict verdict = listcheck::check<BackwardSlist>("backward", {.seed = 1, .cases = 40});
  EXPECT_EQ(verdict.signature, "root") << verdict.report;
  EXPECT_EQ(verdict.trace, "a = push_front list=0 value=0\ninsert_after at=a value=0\n");
}

}  // namespace
