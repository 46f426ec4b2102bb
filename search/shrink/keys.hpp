#pragma once

#include "search/contain/sandbox.hpp"

namespace listcheck::detail {

// Distinct keys, the lowest first. There are fewer than were asked for where the subject has no more.
struct KeysAround {
  std::vector<Word> sharing;  // the anchor's bucket
  std::vector<Word> apart;
};

// Asks a child, because a native subject's hash function is its own code.
KeysAround keys_around(const Sandbox& sandbox, Word anchor, std::size_t wanted);

}  // namespace listcheck::detail
