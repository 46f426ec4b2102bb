; Free slots on a stack: the slot freed last is handed out first. Slots are 0 to CAPACITY-1.

.ifndef CAPACITY
CAPACITY = 128
.endif
        .assert CAPACITY >= 1 && CAPACITY <= 128, error, "CAPACITY must be 1 to 128"

        .export CAPACITY
        .export slot_init, slot_alloc, slot_free

        .zeropage
slot_count:     .res 1          ; how many are free

        .bss
slot_stack:     .res CAPACITY

        .code

; Frees every slot. The first one handed out is CAPACITY-1.
slot_init:
        ldx #CAPACITY
        stx slot_count
@push:  dex
        txa
        sta slot_stack,x
        bne @push
        rts

; Out:   N clear and A = a slot, or N set and A = $FF when none is free
; Keeps: Y
slot_alloc:
        ldx slot_count
        dex
        bmi @empty
        stx slot_count
        lda slot_stack,x
        rts
@empty: txa
        rts

; In:    A = a slot that is in use
; Keeps: A, Y
slot_free:
        ldx slot_count
        sta slot_stack,x
        inc slot_count
        rts
