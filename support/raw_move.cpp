#include "support/raw_move.hpp"

#include <dlfcn.h>
#include <gnu/lib-names.h>

#include <cstring>

namespace listcheck::detail {

void raw_move(void* to, const void* from, std::size_t size) {
  static const auto move = reinterpret_cast<decltype(&std::memmove)>(
      ::dlsym(::dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), "memmove"));
  move(to, from, size);
}

}  // namespace listcheck::detail
