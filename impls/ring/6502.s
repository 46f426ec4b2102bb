; A keyboard's ring buffer. The count tells full from empty, so every byte is usable.
;
; Each routine has an index to itself, and changes the count last, in one instruction. So an interrupt handler may
; call one of them while the main program calls the other.

.ifndef CAPACITY
CAPACITY = 16
.endif
        .assert CAPACITY >= 1 && CAPACITY <= 255, error, "CAPACITY must be 1 to 255"

.ifdef WRAPS_LATE
LAST = CAPACITY                 ; the fault: X is compared before it is incremented
.else
LAST = CAPACITY - 1
.endif

        .export CAPACITY
        .export ring_init, ring_put, ring_get

        .zeropage
ring_count:     .res 1
ring_in:        .res 1          ; where the next key goes
ring_out:       .res 1          ; where the oldest is

        .bss
ring_keys:      .res CAPACITY

        .code

; Steps X round the ring, and leaves carry clear.
.macro advance
        cpx #LAST
        inx
        bcc :+
        ldx #0
        clc
:
.endmacro

ring_init:
        lda #0
        sta ring_count
        sta ring_in
        sta ring_out
        rts

; In:    A = a key
; Out:   carry set when the ring is full, and the key is lost
; Keeps: A, Y
ring_put:
        ldx ring_count
        cpx #CAPACITY
        bcs @full
        ldx ring_in
        sta ring_keys,x
        advance
        stx ring_in
        inc ring_count
@full:  rts

; Out:   carry clear and A = the oldest key, or carry set and A = 0 when there is none
; Keeps: Y
ring_get:
        lda #0
        cmp ring_count
        bcs @empty
        ldx ring_out
        lda ring_keys,x
        advance
        stx ring_out
        dec ring_count
@empty: rts
