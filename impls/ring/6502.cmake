listcheck_assembled(NAME ring/6502 CPU 6502 SOURCE 6502.s DESCRIPTOR 6502.toml
  DEFINES CAPACITY=16
  SUMMARY "a keyboard's ring buffer, 16 bytes")
listcheck_assembled(NAME ring/6502/small CPU 6502 SOURCE 6502.s DESCRIPTOR 6502.toml
  DEFINES CAPACITY=4
  SUMMARY "a keyboard's ring buffer, 4 bytes")

listcheck_assembled(NAME ring/6502/wraps-late CPU 6502 SOURCE 6502.s DESCRIPTOR 6502.toml
  DEFINES CAPACITY=16 WRAPS_LATE=1 FAULTY
  SUMMARY "an index passes the end by one, 16 bytes")
listcheck_assembled(NAME ring/6502/wraps-late/small CPU 6502 SOURCE 6502.s DESCRIPTOR 6502.toml
  DEFINES CAPACITY=4 WRAPS_LATE=1 FAULTY
  SUMMARY "an index passes the end by one, 4 bytes")
