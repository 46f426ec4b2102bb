// The LineKernels for one `Vector`, and its `changed_bytes`. LISTCHECK_KERNEL has the functions' attributes,
// which a template could not vary.
constexpr std::size_t kPerLine = sizeof(Line) / sizeof(Vector);

LISTCHECK_KERNEL inline const Vector* parts(const Line* line) { return reinterpret_cast<const Vector*>(line); }

template <std::size_t kLines = 1>
[[gnu::always_inline]] LISTCHECK_KERNEL inline Vector wrong_bits(const Line* found, const Line* expected,
                                                                 const Line* care) {
  Vector bits{};
#pragma GCC unroll 20
  for (std::size_t part = 0; part < kLines * kPerLine; ++part)
    bits |= (parts(found)[part] ^ parts(expected)[part]) & parts(care)[part];
  return bits;
}

template <std::size_t kLines>
LISTCHECK_KERNEL inline bool agree_in_batches(const Line* found, const Line* expected, const Line* care,
                                              std::size_t count) {
  Vector bits{};
  const std::size_t last = count - kLines;
#pragma GCC unroll 1
  for (std::size_t first = 0; first < last; first += kLines)
    bits |= wrong_bits<kLines>(found + first, expected + first, care + first);
  // It may overlap the one before.
  bits |= wrong_bits<kLines>(found + last, expected + last, care + last);
  return is_zero(bits);
}

LISTCHECK_KERNEL bool agree(const Line* found, const Line* expected, const Line* care, std::size_t count) {
  if (count >= 5) return agree_in_batches<5>(found, expected, care, count);
  if (count >= 3) return agree_in_batches<3>(found, expected, care, count);
  return count == 0 || agree_in_batches<1>(found, expected, care, count);
}

LISTCHECK_KERNEL bool agree_at(std::span<const std::uint32_t> places, const Line* found, const Line* expected,
                               const Line* care) {
  Vector bits{};
#pragma GCC unroll 1
  for (const std::uint32_t place : places) bits |= wrong_bits(found + place, expected + place, care + place);
  return is_zero(bits);
}

LISTCHECK_KERNEL inline LineChange* update_line(const Line& line, Line* copy, std::uint32_t place, LineChange* out) {
  std::uint64_t bytes = 0;
  for (std::size_t part = 0; part < kPerLine; ++part) {
    const Vector found = parts(&line)[part];
    Vector& old = reinterpret_cast<Vector*>(copy + place)[part];
    bytes |= changed_bytes(found, old) << part * sizeof(Vector);
    old = found;
  }
  *out = {place, bytes};
  return out + (bytes != 0 ? 1 : 0);
}

LISTCHECK_KERNEL LineChange* update(std::span<const LineRun> runs, Line* copy, bool is_backwards, LineChange* out) {
  constexpr std::uint32_t kBatch = 4;
  for (const LineRun run : runs) {
    const std::uint32_t whole = run.count / kBatch * kBatch, step = is_backwards ? -kBatch : kBatch;
    for (std::uint32_t line = is_backwards ? whole - kBatch : 0; line < whole; line += step) {
      const Vector *const found = parts(run.first + line), *const old = parts(copy + run.place + line);
      Vector bits{};
#pragma GCC unroll 16
      for (std::size_t part = 0; part < kBatch * kPerLine; ++part) bits |= found[part] ^ old[part];
      if (is_zero(bits)) [[likely]]
        continue;
      for (std::uint32_t each = line; each < line + kBatch; ++each)
        out = update_line(run.first[each], copy, run.place + each, out);
    }
    for (std::uint32_t line = whole; line < run.count; ++line)
      out = update_line(run.first[line], copy, run.place + line, out);
  }
  return out;
}

constexpr LineKernels kKernels{agree, agree_at, update, update_line};

#undef LISTCHECK_KERNEL
