; 6502: a pool of 24 slots, known by a bit each, which is set while the slot is free.
; ops: init=slots_open alloc=slot_claim free=slot_return
; fault 1: the last slot is never given back
; fault 2: returning the fifth slot of a byte frees the first
        .bss
map:    .res 3
taken:  .res 1
        .code
slots_open:
        lda #$FF
        sta map
        sta map+1
        sta map+2
        lda #0
        sta taken
        rts

slot_claim:
        ldx #0
@try:   jsr locate
        and map,y
        bne @free
        inx
        cpx #24
        bcc @try
        rts
@free:  eor map,y
        sta map,y
        inc taken
        clc
        rts

slot_return:
        jsr locate
.if FAULT = 2
        cmp #$08
        bne :+
        lda #$80
:
.endif
.if FAULT = 1
        cpx #23
        beq @skip
.endif
        ora map,y
        sta map,y
@skip:  dec taken
        rts

locate: txa
        and #7
        tay
        lda masks,y
        pha
        txa
        lsr
        lsr
        lsr
        tay
        pla
        rts
masks:  .byte $80, $40, $20, $10, 8, 4, 2, 1
