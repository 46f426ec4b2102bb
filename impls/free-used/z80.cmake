# The small pools are placed so that a page ends inside an object's `next`.
set(straddling 0xC0E0)

listcheck_assembled(NAME free-used/z80 CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES CAPACITY=128
  SUMMARY "pointer-linked used and free lists through IX and IY, 128 objects")
listcheck_assembled(NAME free-used/z80/small CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES CAPACITY=4 DATA_AT ${straddling}
  SUMMARY "pointer-linked used and free lists through IX and IY, 4 objects")

listcheck_assembled(NAME free-used/z80/appends-to-empty CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES CAPACITY=128 APPENDS_TO_EMPTY=1 FAULTY
  SUMMARY "appending to an empty list writes through null, 128 objects")
listcheck_assembled(NAME free-used/z80/appends-to-empty/small CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES CAPACITY=4 APPENDS_TO_EMPTY=1 DATA_AT ${straddling} FAULTY
  SUMMARY "appending to an empty list writes through null, 4 objects")

listcheck_assembled(NAME free-used/z80n CPU z80n SOURCE z80.s DESCRIPTOR z80n.toml
  DEFINES CAPACITY=128 Z80N=1
  SUMMARY "pointer-linked used and free lists, and lookup by multiplying, 128 objects")
listcheck_assembled(NAME free-used/z80n/small CPU z80n SOURCE z80.s DESCRIPTOR z80n.toml
  DEFINES CAPACITY=4 Z80N=1 DATA_AT ${straddling}
  SUMMARY "pointer-linked used and free lists, and lookup by multiplying, 4 objects")
