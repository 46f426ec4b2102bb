; Free slots on a stack: the slot freed last is handed out first. For the Z80.
;
; A slot is an index, 0 to CAPACITY-1. The stack and its count share a page, so the count is the low byte of the
; address of the top.
;
; With IRQ_SAFE, an interrupt handler may take and free slots too, and both routines return with interrupts enabled.
; They are held off for one more instruction after ei, so ei comes before the last one that matters.

        .ifndef CAPACITY
CAPACITY = 128
        .endif
        .if CAPACITY < 1 || CAPACITY > 255
        .error "CAPACITY must be 1 to 255"
        .endif

        .global CAPACITY
        .global slot_init, slot_alloc, slot_free, slot_count

        .macro if_shared instruction
        .ifdef IRQ_SAFE
        \instruction
        .endif
        .endm

        .section .bss           ; link it at the start of a page
slot_stack:     .space CAPACITY
slot_count:     .space 1        ; how many are free

        .text

; Frees every slot.
slot_init:
        ld hl,slot_count
        ld (hl),l               ; its offset in the page is CAPACITY
.Lslot: dec l
        ld (hl),l
        jr nz,.Lslot
        ret

; Out:   carry clear and A = a slot, or carry set and A = 0xff when none is free
; Keeps: BC, DE, IX, IY
slot_alloc:
        ld hl,slot_count
        if_shared di
        ld a,(hl)
        sub 1
        .ifdef IRQ_SAFE
        jr c,.Lnone
        .else
        ret c
        .endif
        ld (hl),a
        ld l,a
        if_shared ei
        ld a,(hl)
        ret
        .ifdef IRQ_SAFE
.Lnone: ei
        ret
        .endif

; In:    A = a slot in use
; Keeps: A, BC, DE, IX, IY
slot_free:
        ld hl,slot_count
        if_shared di
        inc (hl)
        ld l,(hl)
        .ifdef EARLY_EI
        ei                      ; the fault: a handler can take the top entry before it is stored
        dec l
        .else
        dec l
        if_shared ei
        .endif
        ld (hl),a
        ret
