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

listcheck_assembled(NAME soa-roots/x16 CPU 65c02 SOURCE 6502.s DESCRIPTOR x16.toml DATA_AT 0xA000
  DEFINES CAPACITY=127 LISTS=4 X16=1
  SUMMARY "the arrays in a bank of a Commander X16's RAM, 127 slots")
listcheck_assembled(NAME soa-roots/x16/small CPU 65c02 SOURCE 6502.s DESCRIPTOR x16.toml DATA_AT 0xA000
  DEFINES CAPACITY=4 LISTS=2 X16=1
  SUMMARY "the arrays in a bank of a Commander X16's RAM, 4 slots")
listcheck_assembled(NAME soa-roots/x16/keeps-bank CPU 65c02 SOURCE 6502.s DESCRIPTOR x16.toml DATA_AT 0xA000
  DEFINES CAPACITY=127 LISTS=4 X16=1 KEEPS_BANK=1 FAULTY
  SUMMARY "an add that is refused leaves the objects' bank mapped in, 127 slots")
listcheck_assembled(NAME soa-roots/x16/keeps-bank/small CPU 65c02 SOURCE 6502.s DESCRIPTOR x16.toml DATA_AT 0xA000
  DEFINES CAPACITY=4 LISTS=2 X16=1 KEEPS_BANK=1 FAULTY
  SUMMARY "an add that is refused leaves the objects' bank mapped in, 4 slots")

listcheck_assembled(NAME soa-roots/6502/irq-safe CPU 6502 SOURCE 6502.s DESCRIPTOR 6502-irq.toml
  DEFINES CAPACITY=127 LISTS=4
  SUMMARY "an NMI may walk the lists at any time, 127 slots")
listcheck_assembled(NAME soa-roots/6502/irq-safe/small CPU 6502 SOURCE 6502.s DESCRIPTOR 6502-irq.toml
  DEFINES CAPACITY=4 LISTS=2
  SUMMARY "an NMI may walk the lists at any time, 4 slots")
listcheck_assembled(NAME soa-roots/6502/publishes-first CPU 6502 SOURCE 6502.s DESCRIPTOR 6502-irq.toml
  DEFINES CAPACITY=127 LISTS=4 PUBLISHES_FIRST=1 FAULTY
  SUMMARY "an NMI can meet a new object before it has its link, 127 slots")
listcheck_assembled(NAME soa-roots/6502/publishes-first/small CPU 6502 SOURCE 6502.s DESCRIPTOR 6502-irq.toml
  DEFINES CAPACITY=4 LISTS=2 PUBLISHES_FIRST=1 FAULTY
  SUMMARY "an NMI can meet a new object before it has its link, 4 slots")
