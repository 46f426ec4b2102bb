"""Each bundled fault's signature, shortest length, and sound twin."""

FAULTS = {
    "soa-roots/native/spins-when-full": ("termination", 128, "soa-roots/native"),
    "soa-roots/native/trusts-type": ("ownership", 2, "soa-roots/native"),
    "free-used/native/stale-tail": ("root", 2, "free-used/native"),
    "stack-alloc/native/zero-when-empty": ("capacity", 129, "stack-alloc/native"),
    "stack-alloc/native/double-free": ("ownership", 4, "stack-alloc/native"),
    "soa-roots/65c02/spins-when-full": ("termination", 128, "soa-roots/65c02"),
    "soa-roots/x16/keeps-bank": ("register", 128, "soa-roots/x16"),
    "free-used/z80/appends-to-empty": ("stray-write", 1, "free-used/z80"),
    "soa-roots/6502/publishes-first": ("interrupt", 2, "soa-roots/6502/irq-safe"),
    "stack-alloc/z80/early-ei": ("interrupt", 3, "stack-alloc/z80/irq-safe"),
    "ring/6502/wraps-late": ("stray-write", 18, "ring/6502"),
    "first-fit/z80/exact-fit": ("stray-write", 1, "first-fit/z80"),
}
