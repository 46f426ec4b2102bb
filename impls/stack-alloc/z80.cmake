listcheck_assembled(NAME stack-alloc/z80 CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES CAPACITY=128
  SUMMARY "free slots on a stack, 128 slots")
listcheck_assembled(NAME stack-alloc/z80/small CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES CAPACITY=4
  SUMMARY "free slots on a stack, 4 slots")
