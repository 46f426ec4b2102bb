// Runs a routine beside the model, and says whether the lists then read as they should. It looks at nothing
// but the order and the values, so that a fault in any other field does not hide how a routine is called.
#pragma once

#include <map>

#include "machine/starter/structure.hpp"
#include "models/transition.hpp"
#include "support/random.hpp"

namespace listcheck::detail::starter {

struct State {
  SharedSnapshot memory;
  Model model;
};

struct Trial {
  Run run;
  Answer answer;
  bool behaved = false;
};

class Trials {
 public:
  // Both must outlive this.
  Trials(const Context& context, const Structure& structure);

  // Puts the testbed at the start too.
  State start() const;
  void go_to(const State& state) const { context_.testbed.restore(*state.memory); }
  const Operation& operation(std::string_view meaning);

  // Arguments at random, of a list that is one of `lists`. Nothing if those that it drew do not apply.
  std::optional<Request> draw(std::string_view meaning, Model& model, std::span<const unsigned> lists,
                              Random& random);
  // On the model alone.
  Answer predict(std::string_view meaning, Model& model, const Request& request);
  // From the testbed's memory as it is, which `model` describes. Both change.
  Trial run(const BoundRoutine& routine, Model& model, const Request& request, std::uint64_t noise);
  // The same with the structure's own inserter, a value that it takes, and any node that it needs.
  Trial insert(Model& model, unsigned list, std::optional<Word> value = {});

 private:
  bool shows(const Model& model) const;

  const Context& context_;
  const Structure& structure_;
  SubjectSpec spec_;
  std::map<std::string_view, Operation> operations_;
};

// The bytes that an insertion touches for one list and for no other.
class ListVariables {
 public:
  ListVariables(const Context& context, const Structure& structure, std::span<const unsigned> lists);

  // The call's accesses to those of the request's lists, less those to any other's.
  int affinity(const Run& run, const Operation& operation, const Request& request) const;

 private:
  std::map<Address, std::optional<unsigned>> owners_;
};

}  // namespace listcheck::detail::starter
