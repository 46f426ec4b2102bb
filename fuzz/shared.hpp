#pragma once

#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <new>

#include "support/errors.hpp"

namespace listcheck::detail {

// An object that forked children share. It starts as zeros, and only the pages that get used cost memory.
// What two of them use at once must be Relaxed.
template <class T>
class Shared {
 public:
  Shared() {
    void* pages = ::mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
      throw SystemError(std::string("cannot map memory to share with a worker: ") + std::strerror(errno));
    object_ = new (pages) T;
  }
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  ~Shared() { ::munmap(object_, sizeof(T)); }

  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }

 private:
  T* object_;
};

}  // namespace listcheck::detail
