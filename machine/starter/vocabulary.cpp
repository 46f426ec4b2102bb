#include "machine/starter/vocabulary.hpp"

#include <unordered_map>

#include "machine/symbols/words.hpp"
#include "support/text.hpp"

namespace listcheck::detail::starter {
namespace {

using namespace meaning;

struct Synonyms {
  Meanings meanings;
  std::string_view words;
};

constexpr Synonyms kVocabulary[] = {
    {kInit, "init initialise initialize setup"},
    {kInit | kVague, "reset"},
    {kAdd, "add insert ins push put"},
    {kAdd | kBack, "append enqueue"},
    {kAdd | kFront, "prepend"},
    {kAdd | kAllocate, "alloc allocate spawn new create acquire"},
    {kRemove, "remove rem delete del unlink kill despawn destroy erase release dealloc"},
    {kRemove | kFree, "free"},
    {kPop, "pop"},
    {kPop | kFront, "dequeue"},
    {kPop | kVague, "take"},
    {kClear, "clear flush"},
    {kFind, "find lookup search"},
    {kFind | kVague, "get"},
    {kMove, "requeue relink"},
    {kMove | kVague, "move"},
    {kSplice, "splice join concat"},
    {kFront, "front head first"},
    {kFront | kList, "root"},
    {kList | kMap, "bucket"},
    {kBack, "back tail last"},
    {kBefore, "before"},
    {kAfter, "after"},
    {kSorted, "sorted ordered"},
    {kNext, "next nxt succ flink"},
    {kNext | kVague, "link"},
    {kPrev, "prev previous prv pred"},
    {kFree, "spare avail unused"},
    {kUsed, "used active alive inuse"},
    {kValue, "value val payload"},
    {kValue | kVague, "data kind type id item"},
    {kKey, "key"},
    {kCount, "count total cnt"},
    {kCount | kCapacity, "num"},
    {kSize, "size sizeof len length stride"},
    {kCapacity, "max capacity slots"},
    {kPool, "pool nodes entries"},
    {kMap, "hash dict"},
    {kNull, "nil null none"},
    {kLow, "lo low lsb"},
    {kHigh, "hi high msb"},
    {kBranch, "loop done skip exit fail ok again end"},
};

Meanings meanings_of(std::string_view word) {
  static const auto index = [] {
    std::unordered_map<std::string_view, Meanings> words;
    for (const Synonyms& synonyms : kVocabulary) {
      for (std::string_view rest = synonyms.words; !rest.empty();) words[take_word(rest)] = synonyms.meanings;
    }
    return words;
  }();
  const auto known = index.find(word);
  return known == index.end() ? 0 : known->second;
}

void read_word(std::string_view word, NameReading& reading) {
  // Shorter words hide in others by chance: `add` in `paddle`.
  constexpr std::size_t kLeastGlued = 4, kLongestGlued = 20;
  Meanings meanings = meanings_of(word);
  if (meanings == 0 && word.size() > 3 && word.ends_with('s') && !word.ends_with("ss")) {
    reading.meanings |= kSeveral;
    word.remove_suffix(1);
    meanings = meanings_of(word);
  }
  if (meanings != 0) {
    reading.meanings |= meanings;
    return;
  }
  // These also tell one family of routines from another.
  if (word == "list" || word == "queue" || word == "chain") reading.meanings |= kList;
  for (std::size_t length = word.size() - 1; length >= kLeastGlued && word.size() <= kLongestGlued;
       --length) {
    const std::size_t rest = word.size() - length;
    const Meanings at_end = meanings_of(word.substr(rest));
    const Meanings at_start = rest < 2 ? 0 : meanings_of(word.substr(0, length));
    if ((at_end | at_start) == 0) continue;
    reading.meanings |= at_end != 0 ? at_end : at_start;
    read_word(at_end != 0 ? word.substr(0, rest) : word.substr(length), reading);
    return;
  }
  reading.subjects.emplace_back(word);
}

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

}  // namespace

NameReading read_name(std::string_view name) {
  // RGBDS programs start a variable with the letter of its memory: wNext, hHead.
  if (name.size() > 2 && (name[0] == 'w' || name[0] == 'h') && is_upper(name[1])) name.remove_prefix(1);
  NameReading reading;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= name.size(); ++at) {
    const bool is_letter = at < name.size() && (is_upper(name[at]) || is_lower(name[at]));
    const bool starts_hump = is_letter && at > 0 && is_upper(name[at]) && is_lower(name[at - 1]);
    if (is_letter && !starts_hump) continue;
    if (at > start) read_word(lower_case(name.substr(start, at - start)), reading);
    start = is_letter ? at : at + 1;
  }
  return reading;
}

}  // namespace listcheck::detail::starter
