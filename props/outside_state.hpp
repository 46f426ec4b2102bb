#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace listcheck::detail {

// Notices state that no variable of the user's holds or points to.
class OutsideState {
 public:
  // What the subject has used since this was made, as a reason to refuse a proof; or nothing.
  std::string complaint() const;

 private:
  // Those of rand() and random(), and of drand48() and its kin.
  struct Generators {
    std::array<std::int32_t, 2> random;
    std::array<unsigned short, 3> rand48;

    bool operator==(const Generators&) const = default;
  };
  static Generators generators();

  Generators at_start_ = generators();
};

}  // namespace listcheck::detail
