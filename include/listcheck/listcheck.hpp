// Describes a native structure to listcheck. docs/native.md is the manual.
#pragma once

#ifndef __cplusplus
#error \
    "listcheck: an adapter is C++, though the code that it checks may be C. Put it in a .cpp file, and include your own header there inside an extern C block. See docs/native.md"
#elif __cplusplus < 202002L
#error "listcheck: an adapter needs C++20. Compile it with -std=c++20"
#else
#include <listcheck/detail/catalog.hpp>
#include <listcheck/detail/make_native.hpp>
#include <listcheck/operations.hpp>
#include <listcheck/shape.hpp>
#endif

#if defined(_GLIBCXX_DEBUG)
#error \
    "listcheck: _GLIBCXX_DEBUG changes the containers that the library shares with you; use _GLIBCXX_ASSERTIONS"
#endif

// LISTCHECK_SUBJECT(Adapter, "name") or LISTCHECK_SUBJECT(Adapter, "name", "a summary for `list`").
#define LISTCHECK_SUBJECT(Adapter, ...) LISTCHECK_DETAIL_REGISTER(__COUNTER__, Adapter, false, __VA_ARGS__)

// The same for a subject that is meant to fail. `check` runs it only when it is named.
#define LISTCHECK_FAULTY_SUBJECT(Adapter, ...) \
  LISTCHECK_DETAIL_REGISTER(__COUNTER__, Adapter, true, __VA_ARGS__)

#define LISTCHECK_DETAIL_JOIN(left, right) left##right
#define LISTCHECK_DETAIL_REGISTER(number, Adapter, faulty, ...)                                     \
  static const ::listcheck::detail::Registration LISTCHECK_DETAIL_JOIN(listcheck_subject_, number)( \
      &::listcheck::detail::make_native<Adapter>, faulty, __VA_ARGS__)
