// What a step makes of the registers and flags that it was not given.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace listcheck::detail {

// A flag or a register's byte, as one of an operation's calls finds it.
struct NoiseInput {
  std::uint16_t call = 0;
  std::uint8_t part = 0;
  std::uint8_t bits = 0;

  auto operator<=>(const NoiseInput&) const = default;  // NOLINT(modernize-use-nullptr)
};

// A place is a byte of memory, or a register that lasts between calls.
using Places = std::set<std::uint32_t>;

struct NoiseNotes {
  Places stored;  // where a step left noise
  Places read;    // what a step read before it wrote there
  std::set<std::string> assumptions;

  Places stored_and_read() const;
};

// Follows noise through the subject's code.
class NoiseTracer {
 public:
  virtual ~NoiseTracer() = default;

  // Around one checked step. The step does the same under any noise that agrees on the inputs given back,
  // but for copies that it stores. They are in the order that the code came to depend on them.
  virtual void begin_step() = 0;
  virtual std::vector<NoiseInput> end_step() = 0;
  // Says that the last step was not tried under every value of these.
  virtual void note_untried(std::span<const NoiseInput> inputs) = 0;
  // What is new since the last call.
  virtual NoiseNotes take_notes() = 0;

  virtual std::uint32_t value_of(NoiseInput input, std::uint32_t noise) const = 0;
};

class Noisy {
 public:
  // Noise that a step stores in `followed` counts as an input too.
  virtual std::unique_ptr<NoiseTracer> trace_noise(const Places& followed) = 0;
  virtual std::string name_of_place(std::uint32_t place) const = 0;

 protected:
  ~Noisy() = default;
};

// Runs a step under every value of the noise that it depends on.
class NoiseCover {
 public:
  // Runs the step under this noise, and says whether to go on.
  using Run = std::function<bool(std::uint32_t noise)>;

  explicit NoiseCover(NoiseTracer& tracer) : tracer_(tracer) {}

  // Begins with `noise`. After about `most_runs` it only varies one input at a time, and notes that.
  // Says whether it came to the end.
  bool run(std::uint32_t noise, std::uint32_t most_runs, const Run& run_step);

 private:
  using Inputs = std::vector<NoiseInput>;

  bool trace(std::uint32_t noise, Inputs& read);
  bool vary(std::uint32_t noise, const Inputs& read);
  bool vary_singly();
  std::uint32_t values_of(const Inputs& inputs, std::uint32_t noise) const;
  const std::vector<std::uint32_t>& noises_for(const Inputs& inputs);

  NoiseTracer& tracer_;
  const Run* run_step_ = nullptr;
  std::uint32_t runs_left_ = 0;
  bool is_cut_short_ = false;
  Inputs fixed_;
  std::set<NoiseInput> met_;
  std::map<Inputs, std::vector<std::uint32_t>> noises_;  // by the inputs' values, the least that gives them
};

}  // namespace listcheck::detail
