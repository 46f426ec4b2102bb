; 6502: two rings with no header. A handle is the offset of a four-byte record, $FF is null, each ring has a
; length, and free records wait on a stack.
; ops: init=rings_reset push_back=ring_join remove=ring_leave
; fault 1: the length is not lowered when a ring empties
; fault 2: the head stays on a record that left
; fault 3: a missing clc
SLOTS = 20
        .bss
cells:  .res SLOTS * 4          ; next, prev, colour, age
ring:   .res 2
length: .res 2
pile:   .res SLOTS
height: .res 1
        .code
rings_reset:
        ldx #0
        stx length
        stx length+1
        txa
@push:  sta pile,x
        clc
        adc #4
        inx
        cpx #SLOTS
        bne @push
        stx height
        lda #$FF
        sta ring
        sta ring+1
        rts

; Y = the ring, A = the colour. Gives the record in X with carry set; carry clear when there is none.
ring_join:
        ldx height
        bne @room
        clc
        rts
@room:  pha
        dec height
        lda pile-1,x
        tax
        pla
        sta cells+2,x
        lda #0
        sta cells+3,x
.if FAULT <> 3
        clc
.endif
        lda length,y
        adc #1
        sta length,y
        lda ring,y
        cmp #$FF
        bne @link
        txa
        sta ring,y
        sta cells,x
        sta cells+1,x
        sec
        rts
@link:  sta cells,x
        tay
        lda cells+1,y
        sta cells+1,x
        txa
        sta cells+1,y
        ldy cells+1,x
        sta cells,y
        sec
        rts

; Y = the ring, X = the record.
ring_leave:
        txa
        cmp cells,x
        bne @others
        lda #$FF
        sta ring,y
.if FAULT = 1
        bne @free
.else
        bne @count
.endif
@others:
.if FAULT <> 2
        cmp ring,y
        bne @count
        lda cells,x
        sta ring,y
.endif
@count: lda length,y
        sec
        sbc #1
        sta length,y
@free:  ldy cells,x
        lda cells+1,x
        sta cells+1,y
        tay
        lda cells,x
        sta cells,y
        txa
        ldy height
        sta pile,y
        inc height
        rts
