#include "search/shrink/keys.hpp"

#include "search/contain/wire.hpp"

namespace listcheck::detail {
namespace {

constexpr Word kMostKeysTried = 1 << 20;

KeysAround sort_keys(Runner& runner, Word anchor, std::size_t wanted) {
  Subject& subject = runner.checker().subject();
  const Word most = all_ones(subject.spec().key_bits);
  const std::uint32_t home = subject.bucket(anchor);
  const std::size_t wanted_apart = subject.spec().lists == 1 ? 0 : wanted;
  KeysAround keys;
  // The second round is for a hash that looks at the high bits alone.
  for (const Word stride : {Word{1}, Word{0x9E3779B97F4A7C15}}) {
    for (Word count = 0; count <= std::min(most, kMostKeysTried); ++count) {
      if (keys.sharing.size() == wanted && keys.apart.size() == wanted_apart) return keys;
      const Word key = count * stride & most;
      if (stride != 1 && key <= kMostKeysTried) continue;
      std::vector<Word>& kind = subject.bucket(key) == home ? keys.sharing : keys.apart;
      if (kind.size() < wanted) kind.push_back(key);
      runner.log().pulse = runner.log().pulse + 1;
    }
  }
  return keys;
}

}  // namespace

KeysAround keys_around(const Sandbox& sandbox, Word anchor, std::size_t wanted) {
  const SharedRunLog log = make_run_log();
  Child child(*log, sandbox.hang_seconds, Child::Output::discarded, [&](Channel& parent) {
    Runner runner(sandbox.subject, sandbox.reading, *log);
    if (!runner.start()) return;
    const KeysAround keys = sort_keys(runner, anchor, wanted);
    Packer packer;
    for (const std::vector<Word>* kind : {&keys.sharing, &keys.apart}) {
      packer.number(kind->size());
      for (const Word key : *kind) packer.number(key);
    }
    parent.send(packer.bytes());
  });

  const std::string message = child.receive().value_or("");
  Unpacker unpacker(message);
  KeysAround keys;
  for (std::vector<Word>* kind : {&keys.sharing, &keys.apart}) {
    kind->resize(unpacker.count());
    for (Word& key : *kind) key = unpacker.number() & all_ones(sandbox.spec().key_bits);
  }
  return keys;
}

}  // namespace listcheck::detail
