listcheck_assembled(NAME first-fit/z80 CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES ARENA=1024
  SUMMARY "blocks of any size, from a free list in address order, 1,024 bytes")
listcheck_assembled(NAME first-fit/z80/small CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES ARENA=21
  SUMMARY "blocks of any size, from a free list in address order, 21 bytes")

listcheck_assembled(NAME first-fit/z80/exact-fit CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES ARENA=1024 EXACT_FIT=1 FAULTY
  SUMMARY "a remainder too small for a header is split off all the same, 1,024 bytes")
listcheck_assembled(NAME first-fit/z80/exact-fit/small CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES ARENA=21 EXACT_FIT=1 FAULTY
  SUMMARY "a remainder too small for a header is split off all the same, 21 bytes")
