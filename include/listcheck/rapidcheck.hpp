// listcheck's traces and shrinker as a RapidCheck generator, for properties of your own.
#pragma once

#include <rapidcheck.h>

#include <functional>
#include <listcheck/run.hpp>
#include <ostream>

namespace listcheck {

struct Trace {
  std::string text;  // as in a .trace file
  std::size_t length = 0;

  friend std::ostream& operator<<(std::ostream& stream, const Trace& trace) {
    return stream << "\n" << trace.text;
  }
};

namespace detail {
rc::Gen<Trace> traces_of(std::shared_ptr<Subject> subject);
Verdict play_subject(Subject& subject, std::string_view trace, const std::function<void()>& after_step);
}  // namespace detail

// Traces that apply to this subject. They shrink to traces that apply too.
template <class Adapter>
rc::Gen<Trace> traces() {
  return detail::traces_of(detail::make_native<Adapter>("subject"));
}

// Runs a trace in this process, so that `after_step(adapter)` can assert what it likes after init and after
// each step that held. Unlike `replay`, it does not survive a crash or a hang.
template <class Adapter, class Visit>
Verdict play(const Trace& trace, Visit after_step) {
  const std::unique_ptr<detail::Subject> subject = detail::make_native<Adapter>("subject");
  void* const storage = static_cast<detail::NativeSubject&>(*subject).storage().data();
  return detail::play_subject(*subject, trace.text,
                              [&] { after_step(detail::adapter_at<Adapter>(storage)); });
}

}  // namespace listcheck
