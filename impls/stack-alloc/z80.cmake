listcheck_assembled(NAME stack-alloc/z80 CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES CAPACITY=128
  SUMMARY "free slots on a stack, 128 slots")
listcheck_assembled(NAME stack-alloc/z80/small CPU z80 SOURCE z80.s DESCRIPTOR z80.toml
  DEFINES CAPACITY=4
  SUMMARY "free slots on a stack, 4 slots")

listcheck_assembled(NAME stack-alloc/z80/irq-safe CPU z80 SOURCE z80.s DESCRIPTOR z80-irq.toml
  DEFINES CAPACITY=128 IRQ_SAFE=1
  SUMMARY "an interrupt handler may take and free slots too, 128 slots")
listcheck_assembled(NAME stack-alloc/z80/irq-safe/small CPU z80 SOURCE z80.s DESCRIPTOR z80-irq.toml
  DEFINES CAPACITY=4 IRQ_SAFE=1
  SUMMARY "an interrupt handler may take and free slots too, 4 slots")
listcheck_assembled(NAME stack-alloc/z80/early-ei CPU z80 SOURCE z80.s DESCRIPTOR z80-irq.toml
  DEFINES CAPACITY=128 IRQ_SAFE=1 EARLY_EI=1 FAULTY
  SUMMARY "freeing enables interrupts one instruction too soon, 128 slots")
listcheck_assembled(NAME stack-alloc/z80/early-ei/small CPU z80 SOURCE z80.s DESCRIPTOR z80-irq.toml
  DEFINES CAPACITY=4 IRQ_SAFE=1 EARLY_EI=1 FAULTY
  SUMMARY "freeing enables interrupts one instruction too soon, 4 slots")
