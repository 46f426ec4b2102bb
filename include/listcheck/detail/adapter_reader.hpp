// Reads a native subject's fields through its adapter: one cell, or all that are compared.
#pragma once

#include <listcheck/detail/traits.hpp>
#include <listcheck/detail/view.hpp>

LISTCHECK_DETAIL_BEGIN_GLUE
namespace listcheck::detail {

template <class S>
struct AdapterReader {
  using T = Traits<S>;
  using Handle = typename T::Handle;
  static constexpr Shape kShape = S::shape;

  template <class Member>
  static constexpr bool kHas = T::template kHas<Member>;
  template <Field F>
  using CellOf = Unsigned<T::template width<F>()>;

  static Handle from_word(Word word) {
    if constexpr (T::kHasPointers) {
      return reinterpret_cast<Handle>(static_cast<std::uintptr_t>(word));
    } else {
      return static_cast<Handle>(word);
    }
  }

  // A pointer to an object and one to its second base class are one node at two addresses.
  template <class Link>
  [[gnu::always_inline]] static std::uintptr_t address_of(Link link) {
    using Node = const std::remove_pointer_t<Handle>*;
    const auto address = reinterpret_cast<std::uintptr_t>(link);
    if constexpr (std::is_convertible_v<Link, Node>) {
      return reinterpret_cast<std::uintptr_t>(static_cast<Node>(link));
    } else if constexpr (requires { static_cast<Node>(link); }) {
      // No cast of the link itself: a header that it may name is no whole node, which UBSan would report.
      constexpr std::uintptr_t kAnywhere = 0x10000;
      const std::remove_pointer_t<Link>* base = reinterpret_cast<Node>(kAnywhere);
      return address == 0 ? 0 : address - (reinterpret_cast<std::uintptr_t>(base) - kAnywhere);
    } else {
      return address;
    }
  }

  template <class Link>
  static Word handle_word(Link link) {
    if constexpr (std::is_null_pointer_v<Link>) {
      return 0;
    } else if constexpr (std::is_pointer_v<Link>) {
      return address_of(link);
    } else {
      // Null may be -1 in one type and $FF in another.
      const auto number = static_cast<std::int64_t>(link);
      const bool is_null =
          link == static_cast<Link>(kShape.null) && !(T::kCountsHandles && T::is_counted_handle(number));
      return static_cast<Word>(is_null ? kShape.null : number);
    }
  }

  // The low bytes of to_word, without its test for null.
  template <Field F, class Type>
  [[gnu::always_inline]] static auto to_cell(Type read) {
    using CellType = Unsigned<T::template width<F>()>;
    if constexpr (F == Field::used) {
      return static_cast<CellType>(static_cast<bool>(read));
    } else if constexpr (std::is_pointer_v<Type>) {
      return static_cast<CellType>(address_of(read));
    } else {
      return static_cast<CellType>(static_cast<Unsigned<sizeof(Type)>>(read));
    }
  }

  template <Field F, class Type>
  static Word to_word(Type read) {
    if constexpr (holds_handles(F)) {
      return handle_word(read);
    } else {
      return to_cell<F>(read);
    }
  }

  template <Field F>
  [[gnu::always_inline]] auto read_field(std::size_t index, Handle node) const {
    MemberArguments<S> arguments;
    arguments.node = node;
    arguments.list = static_cast<int>(F == Field::entry ? index / kShape.capacity : index);
    arguments.index = static_cast<int>(F == Field::entry ? index % kShape.capacity : index);
    return FieldMember<F>::call(adapter, arguments);
  }

  [[gnu::always_inline]] Handle node_at(std::size_t slot) const {
    if constexpr (kHas<member::Handle>) {
      if constexpr (T::kHasPointers) {
        return const_cast<Handle>(adapter.handle(static_cast<int>(slot)));
      } else {
        return adapter.handle(static_cast<int>(slot));
      }
    } else if constexpr (T::kCountsHandles) {
      return static_cast<Handle>(kShape.first + static_cast<std::int64_t>(slot) * kShape.stride);
    } else {
      return from_word(handles[slot]);
    }
  }

  Word read(Field field, std::uint32_t index) const {
    Word word = 0;
    for_each_field([&]<Field F>() {
      if (field == F)
        word = to_word<F>(read_field<F>(index, from_word(is_node_field(F) ? handles[index] : 0)));
    });
    return word;
  }

  void observe(View& view) const {
    for_each_field([&]<Field F>() __attribute__((always_inline)) {
      if (!view.wanted.has(F)) return;
      for_each_stretch<F>([&](std::size_t first, std::size_t count) __attribute__((always_inline)) {
        view.take<CellOf<F>>(F, first, count, Cells<F>{*this});
      });
      if constexpr (is_node_field(F) && T::reserved_count() != 0)
        view.take<CellOf<F>>(F, kShape.capacity, T::reserved_count(), ReservedCells<F>{*this});
    });
  }

  S& adapter;
  const Word* handles;

 private:
  template <Field F>
  struct Cells {
    [[gnu::always_inline]] CellOf<F> operator()(std::size_t index) const {
      return to_cell<F>(
          reader.template read_field<F>(index, is_node_field(F) ? reader.node_at(index) : Handle{}));
    }
    const AdapterReader& reader;
  };

  template <Field F>
  struct ReservedCells {
    [[gnu::always_inline]] CellOf<F> operator()(std::size_t index) const {
      const Handle node = from_word(handle_word(reader.adapter.reserved()[index - kShape.capacity]));
      return to_cell<F>(reader.template read_field<F>(index, node));
    }
    const AdapterReader& reader;
  };

  static constexpr bool is_array(Field field) { return field == Field::entry || field == Field::free_entry; }

  static constexpr std::uint32_t count_of(Field field) {
    if (is_node_field(field) || field == Field::free_entry) return kShape.capacity;
    return field == Field::entry ? kShape.lists * kShape.capacity : field <= Field::size ? kShape.lists : 1;
  }

  [[gnu::always_inline]] static void for_each_field(auto visit) {
    for_each_of<Field, kFieldCount>([&]<Field F>() __attribute__((always_inline)) {
      if constexpr (T::template kReads<F>) visit.template operator()<F>();
    });
  }

  // An array is read no further than the subject's own size: a wrong one shows in its own cell.
  template <Field F>
  [[gnu::always_inline]] void for_each_stretch(auto visit) const {
    if constexpr (is_array(F)) {
      constexpr Field kSize = F == Field::entry ? Field::size : Field::free_size;
      for (std::size_t list = 0; list < count_of(kSize); ++list)
        visit(list * kShape.capacity, std::min<Word>(Cells<kSize>{*this}(list), kShape.capacity));
    } else {
      visit(0, count_of(F));
    }
  }
};

}  // namespace listcheck::detail
LISTCHECK_DETAIL_END_GLUE
