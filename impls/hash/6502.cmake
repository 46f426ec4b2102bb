listcheck_assembled(NAME hash/6502 CPU 6502 SOURCE 6502.s DESCRIPTOR 6502.toml
  DEFINES CAPACITY=128 BUCKETS=16
  SUMMARY "16-bit keys in doubly linked chains, 128 entries in 16 buckets")
listcheck_assembled(NAME hash/6502/small CPU 6502 SOURCE 6502.s DESCRIPTOR 6502.toml
  DEFINES CAPACITY=4 BUCKETS=2
  SUMMARY "16-bit keys in doubly linked chains, 4 entries in 2 buckets")
