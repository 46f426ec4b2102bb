listcheck_assembled(NAME hash/z80 CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES CAPACITY=128 BUCKETS=16
  SUMMARY "16-bit keys in doubly linked chains, 128 entries in 16 buckets")
listcheck_assembled(NAME hash/z80/small CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES CAPACITY=4 BUCKETS=2
  SUMMARY "16-bit keys in doubly linked chains, 4 entries in 2 buckets")
