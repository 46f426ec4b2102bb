listcheck_assembled(NAME free-used/6502 CPU 6502 SOURCE 6502.s DESCRIPTOR 6502.toml
  DEFINES CAPACITY=128
  SUMMARY "pointer-linked used and free lists over one pool, 128 objects")
# The pool straddles a page, so that four objects still have pointers that differ in both bytes.
listcheck_assembled(NAME free-used/6502/small CPU 6502 SOURCE 6502.s DESCRIPTOR 6502.toml
  DEFINES CAPACITY=4 OBJ_SIZE=136
  SUMMARY "pointer-linked used and free lists over one pool, 4 objects")
