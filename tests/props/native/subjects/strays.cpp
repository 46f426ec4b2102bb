// A large pool whose 40th insertion damages the value of the oldest node, in one of several ways.
#include <strings.h>

#include <cstdio>
#include <cstring>
#include <listcheck/listcheck.hpp>
#include <variant>

#include "props/native/write_log.hpp"

extern "C" void poke_if(int condition, std::uint32_t* place, std::uint32_t word);

// Ordinary C++ has functions that only throw or trap. They must not count as code that was built apart.
struct Abstract {
  virtual ~Abstract();
  virtual void act() = 0;
};
Abstract::~Abstract() = default;
int sum_of(std::optional<int> one, std::variant<int, char> other) {
  return one.value() + std::get<int>(other);
}

namespace {

constexpr int kNodes = 3000;
constexpr int kFaultyLength = 40;

struct Node {
  Node* next;
  std::uint32_t value;
  char name[4];
};

Node nodes[kNodes];

struct Queue {
  static constexpr listcheck::Shape shape{.capacity = kNodes};
  // The next operation mends the damage, unless it lasts.
  static inline void (*damage)(bool is_due, Node& oldest, std::uint32_t wrong) = nullptr;
  static inline bool lasts = false;

  void init() {
    for (int index = 0; index < kNodes; ++index)
      nodes[index].next = index + 1 < kNodes ? &nodes[index + 1] : nullptr;
    spare = nodes;
  }

  Node* push_back(int, int value) {
    mend();
    Node* const node = spare;
    if (node == nullptr) return nullptr;
    spare = node->next;
    *node = {nullptr, static_cast<std::uint32_t>(value), "new"};
    (first != nullptr ? last->next : first) = node;
    last = node;
    right_value = first->value;
    damage(++length == kFaultyLength, *first, right_value + 1);
    return node;
  }

  Node* pop_front(int) {
    mend();
    Node* const node = first;
    if (node == nullptr) return nullptr;
    first = node->next;
    node->next = spare;
    spare = node;
    if (--length != 0) right_value = first->value;
    return node;
  }

  void mend() {
    if (first != nullptr && !lasts) first->value = right_value;
  }

  static Node* handle(int index) { return &nodes[index]; }
  Node* head(int) const { return first; }
  Node* free_head() const { return spare; }
  static Node* next(Node* node) { return node->next; }
  static auto value(Node* node) { return node->value; }

  Node *first, *last, *spare;
  int length;
  std::uint32_t right_value;
};

// So that the compiler makes a call of each copy.
volatile std::size_t word_bytes = sizeof(std::uint32_t);

void offer(const char* name, decltype(Queue::damage) damage, bool lasts = false) {
  using namespace listcheck::detail;
  static std::vector<std::tuple<std::string, decltype(damage), bool>> offered;
  offered.emplace_back(name, damage, lasts);
  const auto make = [](const std::string& wanted) {
    for (const auto& [its_name, its_damage, its_lasts] : offered) {
      if (its_name == wanted) std::tie(Queue::damage, Queue::lasts) = std::pair(its_damage, its_lasts);
    }
    return make_native<Queue>(wanted);
  };
  const Registration registration(make, true, name);
}

[[maybe_unused]] const bool kAreOffered = [] {
  offer("sound", [](bool, Node&, std::uint32_t) {});
  offer("store",
        [](bool is_due, Node& oldest, std::uint32_t wrong) { oldest.value = is_due ? wrong : oldest.value; });
  offer("copy", [](bool is_due, Node& oldest, std::uint32_t wrong) {
    std::memcpy(&oldest.value, &wrong, word_bytes * is_due);
  });
  offer("fill", [](bool is_due, Node& oldest, std::uint32_t) {
    std::memset(&oldest.value, 0xFF, word_bytes * is_due);
  });
  offer("library",
        [](bool is_due, Node& oldest, std::uint32_t wrong) { poke_if(is_due, &oldest.value, wrong); });
  offer("atomic", [](bool is_due, Node& oldest, std::uint32_t) {
    if (is_due) __atomic_fetch_add(&oldest.value, 1, __ATOMIC_RELAXED);
  });
  offer("c-library", [](bool is_due, Node& oldest, std::uint32_t) {
    if (is_due) std::snprintf(reinterpret_cast<char*>(&oldest.value), word_bytes, "odd");
  });
  // No branch shows that this call is any different.
  offer(
      "c-library-without-a-branch",
      [](bool is_due, Node& oldest, std::uint32_t) {
        std::snprintf(reinterpret_cast<char*>(&oldest.value), word_bytes * is_due, "odd");
      },
      true);
#if defined(__x86_64__)
  offer("assembly", [](bool is_due, Node& oldest, std::uint32_t) {
    if (is_due) asm volatile("incl %0" : "+m"(oldest.value));
  });
#endif
  offer("only-when-logged", [](bool is_due, Node& oldest, std::uint32_t wrong) {
    if (is_due && listcheck::detail::write_log.reader != nullptr) oldest.value = wrong;
  });
  return true;
}();

}  // namespace
