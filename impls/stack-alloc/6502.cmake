listcheck_assembled(NAME stack-alloc/6502 CPU 6502 SOURCE 6502.s DESCRIPTOR 6502.toml
  DEFINES CAPACITY=128
  SUMMARY "free slots on a stack, 128 slots")
listcheck_assembled(NAME stack-alloc/6502/small CPU 6502 SOURCE 6502.s DESCRIPTOR 6502.toml
  DEFINES CAPACITY=4
  SUMMARY "free slots on a stack, 4 slots")
