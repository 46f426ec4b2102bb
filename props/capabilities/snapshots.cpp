// A native subject's state is its adapter, the user's variables and, under ASan, which of those are poisoned.
#include "props/capabilities/snapshots.hpp"

#include <algorithm>
#include <listcheck/detail/native_subject.hpp>

#include "props/heap.hpp"
#include "props/native/sanitizer.hpp"
#include "props/outside_state.hpp"
#include "props/user_data.hpp"
#include "support/errors.hpp"

namespace listcheck::detail {
namespace {

using Bytes = std::span<std::uint8_t>;
constexpr std::size_t kWordBytes = sizeof(Word);

[[noreturn]] void refuse(const Subject& subject, const std::string& reason) {
  throw InputError(subject.spec().name, "its state cannot be captured: " + reason);
}

class NativeSnapshots final : public Snapshots {
 public:
  explicit NativeSnapshots(NativeSubject& subject) : subject_(subject) {
    add(subject.storage());
    adapter_words_ = image_.size();
    const UserData data = find_user_data();
    if (!data.gap.empty()) refuse(subject, data.gap + ", or use 'check'");
    for (const Variables& variables : data.regions) add(variables.bytes, variables.library);
    data_words_ = image_.size();
    for (std::size_t i = 0, count = regions_.size(); i < count; ++i) add(poison_marks_of(regions_[i].bytes));

    gather();
    baseline_ = image_;
    for (std::size_t index = 0; index < data_words_; ++index) check_reach(index);
  }

  std::size_t most_bytes() const override { return ChangeWriter::most_bytes(image_.size() * kWordBytes); }

  std::uint8_t* save(std::uint8_t* out) override {
    gather();
    ChangeWriter changes(out);
    for (std::size_t index = 0; index < image_.size(); ++index) {
      Word differences = image_[index] ^ baseline_[index];
      if (differences == 0) continue;
      if (index < data_words_) check_reach(index);
      while (differences != 0) {
        const int shift = std::countr_zero(differences) & ~7;
        changes.add(index * kWordBytes + shift / 8, static_cast<std::uint8_t>(image_[index] >> shift));
        differences &= ~(Word{0xFF} << shift);
      }
    }
    return changes.finish();
  }

  const std::uint8_t* restore(const std::uint8_t* in) override {
    restored_ = baseline_;
    std::uint8_t* const bytes = bytes_of(restored_, 0);
    in = for_each_change(in, [bytes](std::size_t offset, std::uint8_t byte) { bytes[offset] = byte; });
    restore_again();
    return in;
  }

  void restore_again() override {
    for (const Stretch& region : regions_)
      copy_bytes_unchecked({bytes_of(restored_, region.first_word), region.bytes.size()},
                           region.bytes.data());
  }

  void check_surroundings() const override {
    if (const std::string complaint = outside_.complaint(); !complaint.empty())
      refuse(subject_, complaint + ", or use 'check'");
  }

 private:
  struct Stretch {
    Bytes bytes;
    std::size_t first_word = 0;
    std::string library;
  };

  void add(Bytes bytes, const std::string& library = {}) {
    if (bytes.empty()) return;
    regions_.push_back({bytes, image_.size(), library});
    image_.resize(image_.size() + (bytes.size() + kWordBytes - 1) / kWordBytes);
  }

  static std::uint8_t* bytes_of(std::vector<Word>& image, std::size_t word) {
    return reinterpret_cast<std::uint8_t*>(image.data() + word);
  }

  void gather() {
    for (const Stretch& region : regions_)
      copy_bytes_unchecked(region.bytes, bytes_of(image_, region.first_word));
  }

  // Memory that a pointer leads to would not be restored, and the proof would pass over its states.
  void check_reach(std::size_t index) {
    const Word word = image_[index];
    for (const Stretch& region : regions_) {
      if (word - reinterpret_cast<std::uintptr_t>(region.bytes.data()) <= region.bytes.size()) return;
    }
    if (!heap_.holds(word)) return;
    const auto home = std::find_if(regions_.rbegin(), regions_.rend(),
                                   [&](const Stretch& region) { return region.first_word <= index; });
    if (!home->library.empty()) {
      refuse(subject_,
             "a global of " + home->library +
                 " points into the heap. Leave that library out of this program to prove it, or use 'check'");
    }
    refuse(subject_, index < adapter_words_ ? "the adapter points into the heap or mapped memory. Keep the "
                                              "pool in a fixed array to prove it, or use 'check'"
                                            : "a global points into the heap or mapped memory. Keep the pool "
                                              "in a fixed array, and leave unrelated "
                                              "globals out of this program, to prove it; or use 'check'");
  }

  NativeSubject& subject_;
  std::vector<Stretch> regions_;
  std::vector<Word> image_;  // the regions, one after another
  std::vector<Word> baseline_;
  std::vector<Word> restored_;
  std::size_t adapter_words_ = 0;
  std::size_t data_words_ = 0;  // the poison marks follow
  HeapFinder heap_;
  OutsideState outside_;
};

}  // namespace

std::unique_ptr<Snapshots> snapshots_of(Subject& subject, Extent extent) {
  if (auto* restorable = dynamic_cast<Restorable*>(&subject)) return restorable->snapshots(extent);
  auto* native = dynamic_cast<NativeSubject*>(&subject);
  if (native == nullptr) refuse(subject, "it is neither an adapter nor a descriptor");
  if (subject.spec().free == FreeKind::heap) {
    refuse(subject,
           "without handle(index), its nodes are taken to be on the heap. Give handle(index) if they lie in "
           "a fixed array, or use 'check'");
  }
  return std::make_unique<NativeSnapshots>(*native);
}

}  // namespace listcheck::detail
