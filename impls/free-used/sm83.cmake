listcheck_assembled(NAME free-used/sm83 CPU sm83 SOURCE sm83.s DESCRIPTOR sm83.toml
  DEFINES CAPACITY=128
  SUMMARY "pointer-linked used and free lists of aligned 32-byte records, 128 objects")
# The pool straddles a page, so that four objects still have pointers that differ in both bytes.
listcheck_assembled(NAME free-used/sm83/small CPU sm83 SOURCE sm83.s DESCRIPTOR sm83.toml
  DEFINES CAPACITY=4 DATA_AT 0xC0C0
  SUMMARY "pointer-linked used and free lists of aligned 32-byte records, 4 objects")

listcheck_assembled(NAME free-used/sm83-paged CPU sm83 SOURCE sm83-paged.s DESCRIPTOR sm83-paged.toml
  DEFINES CAPACITY=24
  SUMMARY "used and free lists with a page per object, 24 objects")
listcheck_assembled(NAME free-used/sm83-paged/small CPU sm83 SOURCE sm83-paged.s DESCRIPTOR sm83-paged.toml
  DEFINES CAPACITY=4
  SUMMARY "used and free lists with a page per object, 4 objects")
