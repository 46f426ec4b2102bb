// Two sound subjects, which misbehave as the environment says: they do DEED in the member PLACE.
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <listcheck/listcheck.hpp>
#include <string_view>

extern "C" {
extern unsigned common_counter, exported_counter;
unsigned* library_counter();
unsigned* library_thread_counter();
}

namespace {

std::string_view setting(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? text : "";
}

const std::string_view kDeed = setting("DEED"), kPlace = setting("PLACE"), kHome = setting("HOME_OF_COUNTER");
const int kNumber = std::atoi(setting("NUMBER").data());
const bool kWears = !setting("WEARS").empty();

void leak(std::size_t bytes) {
  void* volatile block = std::malloc(bytes);
  std::memset(block, 1, bytes);
}

void misbehave_in(std::string_view place) {
  if (place != kPlace) return;
  if (kDeed == "raise") std::raise(kNumber);
  if (kDeed == "kill-self") ::kill(::getpid(), kNumber);
  if (kDeed == "kill-group") ::kill(0, kNumber);
  if (kDeed == "alarm" || kDeed == "cancelled-alarm") ::alarm(1);
  if (kDeed == "cancelled-alarm") ::alarm(0);
  if (kDeed == "handled") {
    std::signal(kNumber, [](int) {});
    std::raise(kNumber);
  }
  if (std::array<int, 2> ends{}; kDeed == "broken-pipe" && ::pipe(ends.data()) == 0) {
    ::close(ends[0]);
    if (::write(ends[1], "x", 1) < 0) ::close(ends[1]);
  }
  if (kDeed == "throw") throw kNumber;
  if (kDeed == "leak") leak(static_cast<std::size_t>(kNumber) << 10);
  while (kDeed == "hang") ::pause();
}

__attribute__((section(".noinit"))) unsigned in_noinit;
__attribute__((section("game_state"))) unsigned in_named_data = 1;
__attribute__((section(".bss.pool"))) unsigned in_named_bss;
__attribute__((section(".lbss"))) unsigned in_large_bss;
thread_local unsigned of_thread;
thread_local unsigned of_thread_with_value = 1;

unsigned* mapped(void* place) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (place != nullptr ? MAP_FIXED : 0);
  return static_cast<unsigned*>(::mmap(place, sizeof(unsigned), PROT_READ | PROT_WRITE, flags, -1, 0));
}

unsigned* fixed_place() { return reinterpret_cast<unsigned*>(0x30000000); }

// Nothing sets a counter back but listcheck.
unsigned* counter() {
  static unsigned in_function;
  static unsigned* in_mapping = kHome == "mapping" ? mapped(nullptr) : nullptr;
  if (kHome == "noinit") return &in_noinit;
  if (kHome == "named-data") return &in_named_data;
  if (kHome == "named-bss") return &in_named_bss;
  if (kHome == "large-bss") return &in_large_bss;
  if (kHome == "thread") return &of_thread;
  if (kHome == "thread-with-value") return &of_thread_with_value;
  if (kHome == "function") return &in_function;
  if (kHome == "common") return &common_counter;
  if (kHome == "library") return library_counter();
  if (kHome == "library-thread") return library_thread_counter();
  if (kHome == "library-export") return &exported_counter;
  if (kHome == "fixed-mapping") return fixed_place();
  return in_mapping;
}

struct Stack {
  static constexpr listcheck::Shape shape{.capacity = 3, .first = 1};

  void init() {
    misbehave_in("init");
    if (kHome == "fixed-mapping") mapped(fixed_place());
    // A counter that an earlier trace has moved makes this one fail.
    is_stale = counter() != nullptr && *counter() != (kHome == "named-data" || kHome == "thread-with-value");
  }

  int push_front(int, int) {
    if (top == 3) return 0;
    if (top == 1) misbehave_in("push_front");
    if (kHome == "rand") static_cast<void>(std::rand());
    if (unsigned* pushes = counter(); pushes != nullptr && (*pushes = (*pushes + 1) % 64) == 63 && kWears)
      return 0;
    return ++top;
  }
  int pop_front(int) { return top != 0 ? top-- : 0; }

  int head(int) const { return top; }
  int next(int node) const {
    if (node == 2 && top == 2) misbehave_in("next");
    return node - 1;
  }
  int size(int) const {
    if (top == 2) misbehave_in("size");
    return top;
  }
  bool invariant() const {
    if (top == 2) misbehave_in("invariant");
    return !is_stale;
  }
  bool admits(const listcheck::Context&) const {
    if (top == 1) misbehave_in("admits");
    return true;
  }
  static int null(int) {
    misbehave_in("null");
    return 0;
  }

  int top;
  bool is_stale;
};
LISTCHECK_SUBJECT(Stack, "stack");

struct Table {
  static constexpr listcheck::Shape shape{.capacity = 2, .lists = 2, .first = 1};

  int insert(int key, int) {
    if (count == 2) return 0;
    keys[++count] = key;
    return count;
  }
  void clear() { count = 0, keys = {}; }
  void iterate(void (*visit)(int)) const {
    for (int node = 1; node <= count; ++node) visit(node);
  }

  bool used(int node) const { return node <= count; }
  int key(int node) const { return keys[node]; }
  static int bucket(int key) {
    if (key == kNumber) misbehave_in("bucket");
    return key % 2;
  }

  std::array<int, 3> keys;
  int count;
};
LISTCHECK_SUBJECT(Table, "table");

}  // namespace
