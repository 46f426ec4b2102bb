// Between these two is glue: our code that the user's compiler builds, and that runs at every step. UBSan's
// checks there would keep arguments in memory, and double the cost of a call. The user's functions keep
// theirs.
#pragma once

#if defined(__clang__) && !defined(LISTCHECK_DETAIL_CHECK_GLUE)
#define LISTCHECK_DETAIL_BEGIN_GLUE \
  _Pragma("clang attribute push(__attribute__((no_sanitize(\"undefined\"))), apply_to = function)")
#define LISTCHECK_DETAIL_END_GLUE _Pragma("clang attribute pop")
#else
#define LISTCHECK_DETAIL_BEGIN_GLUE
#define LISTCHECK_DETAIL_END_GLUE
#endif
