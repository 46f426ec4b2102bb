foreach(cpu 6502 65c02)
  listcheck_assembled(NAME soa-roots/${cpu} CPU ${cpu} SOURCE 6502.s DESCRIPTOR ${cpu}.toml
    DEFINES CAPACITY=127 LISTS=4
    SUMMARY "a list per object type over a structure of arrays, 127 slots")
  listcheck_assembled(NAME soa-roots/${cpu}/small CPU ${cpu} SOURCE 6502.s DESCRIPTOR ${cpu}.toml
    DEFINES CAPACITY=4 LISTS=2
    SUMMARY "a list per object type over a structure of arrays, 4 slots")
endforeach()

listcheck_assembled(NAME soa-roots/65c02/spins-when-full CPU 65c02 SOURCE 6502.s DESCRIPTOR 65c02.toml
  DEFINES CAPACITY=127 LISTS=4 SPINS_WHEN_FULL=1 FAULTY
  SUMMARY "the scan for an unused slot never ends when all 127 are used")
listcheck_assembled(NAME soa-roots/65c02/spins-when-full/small CPU 65c02 SOURCE 6502.s DESCRIPTOR 65c02.toml
  DEFINES CAPACITY=4 LISTS=2 SPINS_WHEN_FULL=1 FAULTY
  SUMMARY "the scan for an unused slot never ends when all 4 are used")
