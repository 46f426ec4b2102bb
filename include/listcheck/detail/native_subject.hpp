#pragma once

#include <listcheck/detail/subject.hpp>
#include <memory>

LISTCHECK_DETAIL_BEGIN_GLUE
namespace listcheck::detail {

class FieldSources;

// What an adapter has that its SubjectSpec does not show.
struct AdapterExtras {
  bool has_pointers = false;
  bool has_handle = false;
  bool has_null = false;
  bool has_free_null = false;
  std::vector<std::string> unread_results;  // the names of operations
};

// What an adapter of any model may have. Each function gets the adapter's storage, and is null if it is
// absent.
struct CommonMembers {
  std::size_t size = 0;
  std::size_t alignment = 1;
  void (*construct)(void*) = nullptr;
  void (*destroy)(void*) = nullptr;
  void (*init)(void*) = nullptr;
  bool init_has_result = false;
  bool (*invariant)(void*) = nullptr;
  bool (*admits)(void*, Context) = nullptr;
  bool (*ensures)(void*, const Context&) = nullptr;
  std::uint32_t (*bucket)(void*, Word key) = nullptr;
  std::uint16_t (*destructions)(void*) = nullptr;
};

// What a call of the subject gave.
struct Reply {
  Word result = 0;
  bool failed = false;
};

// A std::function<Reply(const Call&)>, but all glue.
class Performer {
 public:
  Performer() = default;
  template <class Function>
  Performer(Function function)
      : closure_(new Function(static_cast<Function&&>(function)), &destroy<Function>), run_(&run<Function>) {}

  Reply operator()(const Call& call) const { return run_(closure_.get(), call); }

 private:
  template <class Function>
  static Reply run(void* closure, const Call& call) {
    return (*static_cast<Function*>(closure))(call);
  }
  template <class Function>
  static void destroy(void* closure) {
    delete static_cast<Function*>(closure);
  }

  std::unique_ptr<void, void (*)(void*)> closure_{nullptr, nullptr};
  Reply (*run_)(void*, const Call&) = nullptr;
};

// The name of an operation that an adapter adds, and where it does so.
struct OperationName {
  OperationName(std::string name, const char* source = __builtin_FILE(), int number = __builtin_LINE())
      : text(std::move(name)), file(source), line(number) {}
  OperationName(const char* name, const char* source = __builtin_FILE(), int number = __builtin_LINE())
      : text(name), file(source), line(number) {}

  std::string text;
  const char* file;
  int line;
};

// Is told while a member of the adapter runs that is no operation.
class MemberWatcher {
 public:
  virtual void enter(const char* member) = 0;
  virtual void enter(const char* member, Word argument) = 0;
  virtual void enter(Field field, std::uint32_t index) = 0;
  // All the fields at once.
  virtual void enter(const View& view) = 0;
  virtual void leave() = 0;

 protected:
  ~MemberWatcher() = default;
};

// The part of a native subject that does not depend on its adapter's type.
class NativeSubject : public Subject {
 public:
  ~NativeSubject() override;

  void tear_down() override;
  bool admits(const Call& call) override;
  Outcome apply(const Call& call) final;
  // The same, but that it counts no destructions.
  [[gnu::always_inline]] Outcome perform(const Call& call, std::uint32_t operation) const {
    const Binding& binding = bindings_[operation];
    const Reply reply = binding.perform(call);
    return {.result = reply.result,
            .failed = reply.failed || (binding.fails_by_null && reply.result == handles_.nulls[call.list()])};
  }
  std::uint32_t bucket(Word key) override;
  bool assertions_hold(const Call* call, bool refused, const Census& census) override;
  std::span<const Word> visited() const override { return visited_; }
  void fill_payload(Slot slot) override;
  bool payloads_hold(const Census& census) override;
  std::string explain(Property property) override;
  // Where the adapter lies.
  std::span<std::uint8_t> storage() { return {static_cast<std::uint8_t*>(storage_), members_.size}; }
  // Before a checker is made.
  void watch_members(MemberWatcher* watcher) { watcher_ = watcher; }

  std::shared_ptr<FieldSources> sources;  // null until it has been surveyed

 protected:
  NativeSubject(const std::string& name, const Shape& shape, const CommonMembers& members);

  // What the adapter's type adds to an Operation.
  struct Binding {
    Performer perform;
    bool fails_by_null = false;  // besides by saying so
    std::function<bool()> ensures_failed;
    std::vector<Parameter>
        parameters;  // in the call's order. A new node that is not supplied has no variable
  };

  // Each gives the operation's index. One that is added takes the place of a member with its name. Both
  // throw InputError, as `tolerate` does.
  std::size_t add_member(std::uint32_t row);
  std::size_t add_operation(const OperationName& name, std::uint32_t row, std::span<const Parameter> own);
  void tolerate(std::size_t index, Misuse misuses);
  // For a member that is named as another model's operation.
  void note_if_never_run(std::string_view name);
  void finish_spec();
  // For an adapter with nodes, after that.
  void note_unused(const Shape& shape, AdapterExtras extras);

  // Puts the program's globals back as they were at the start, makes a new adapter and runs its init.
  void renew_adapter();
  void set_handle(Word& place, Word handle) {
    if (place == handle) return;
    ++handles_.version;
    place = handle;
  }
  // Stops collecting, without allocating, once there are more than could be right.
  void visit(Word handle) {
    if (visited_.size() < visited_.capacity()) visited_.push_back(handle);
  }

  // Not a guard object, which would leave while an exception unwinds.
  [[gnu::always_inline]] void enter(const auto&... member) const {
    if (watcher_ != nullptr) [[unlikely]]
      watcher_->enter(member...);
  }
  [[gnu::always_inline]] void leave() const {
    if (watcher_ != nullptr) [[unlikely]]
      watcher_->leave();
  }
  template <class Result>
  [[gnu::always_inline]] Result leave_with(Result result) const {
    leave();
    return result;
  }

  MemberWatcher* watcher_ = nullptr;
  void* storage_;  // never moves, so that pointers into the adapter mean the same in every trace
  std::vector<Binding> bindings_;  // beside the operations
  std::vector<std::function<std::span<std::uint8_t>(Word handle)>> payloads_;
  std::vector<Word> visited_;
  const CommonMembers members_;

 private:
  std::size_t place(Operation operation);
  Context context(const Call& call) const;
  bool holds(const char* assertion, auto test);

  Misuse tolerated_;
  std::string payload_damage_;
  const char* broken_assertion_ = "";
  bool has_adapter_ = false;
};

}  // namespace listcheck::detail
LISTCHECK_DETAIL_END_GLUE
