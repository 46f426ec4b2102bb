// The one place that speaks to libFuzzer.
#pragma once

#include "fuzz/engine/mutator.hpp"

namespace listcheck::detail {

// What libFuzzer runs and mutates. A process has one, for good.
class FuzzTarget {
 public:
  FuzzTarget(const SubjectSpec& subject, const Feedback& feedback)
      : subject_(subject), feedback_(feedback), mutator_(subject) {}

  virtual void test(std::string_view input) = 0;
  // At most `limit` bytes. With `other`, a cross of the two.
  virtual std::string mutate(std::string_view input, std::string_view other, std::size_t limit,
                             std::uint32_t seed);

  // libFuzzer's main, which mostly ends the process. `arguments` begin with the program's name.
  int drive(std::vector<std::string> arguments);

 protected:
  ~FuzzTarget() = default;
  // During test: tells libFuzzer of a feature.
  static void publish(std::uint32_t number);

 private:
  const SubjectSpec& subject_;
  const Feedback& feedback_;
  Mutator mutator_;
};

// Whether the build found libFuzzer's runtime.
bool has_libfuzzer();

}  // namespace listcheck::detail
