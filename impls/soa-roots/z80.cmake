listcheck_assembled(NAME soa-roots/z80 CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES CAPACITY=127 LISTS=4
  SUMMARY "a list per object type over a structure of arrays, 127 slots")
listcheck_assembled(NAME soa-roots/z80/small CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES CAPACITY=4 LISTS=2
  SUMMARY "a list per object type over a structure of arrays, 4 slots")
