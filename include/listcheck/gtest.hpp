// A subject as one line of a GoogleTest suite.
#pragma once

#include <gtest/gtest.h>

#include <cstdio>
#include <listcheck/run.hpp>

// LISTCHECK_TEST(Suite, Name, Adapter), or with listcheck::Settings after it:
// LISTCHECK_TEST(Sprites, Hold, SpriteAdapter, .cases = 500, .corpus = "corpus").
#define LISTCHECK_TEST(Suite, Name, Adapter, ...)                                          \
  TEST(Suite, Name) {                                                                      \
    const ::listcheck::Verdict listcheck_verdict =                                         \
        ::listcheck::check<Adapter>(#Suite "." #Name, ::listcheck::Settings{__VA_ARGS__}); \
    if (!listcheck_verdict) FAIL() << listcheck_verdict.report;                            \
    for (const std::string& listcheck_gap : listcheck_verdict.gaps)                        \
      std::printf("warning: %s\n", listcheck_gap.c_str());                                 \
  }
