; Parts of a 6502 game, for the recipes of docs/how-to.md.
MAX_FOES = 8
SLOTS    = 12

        .bss
foe_next:   .res MAX_FOES + 1   ; foes count from 1, and 0 is null
foe_kind:   .res MAX_FOES + 1
foe_head:   .res 1
foe_free:   .res 1
foe_cursor: .res 1              ; the foe whose turn is next, or 0
slot_used:  .res SLOTS          ; 0 and 1 are the players', 2 to 7 the shots', and the rest are effects

        .code
foes_init:
        lda #0
        sta foe_head
        sta foe_cursor
        ldx #MAX_FOES
@chain: sta foe_next,x
        txa
        dex
        bne @chain
        sta foe_free
        rts

; In: A, the kind. Out: X, the foe; or carry set when there is none left.
foe_add:
        ldx foe_free
        sec
        beq @full
        sta foe_kind,x
        lda foe_next,x
        sta foe_free
        lda foe_head
        sta foe_next,x
        stx foe_head
        clc
@full:  rts

; In: X, the foe. Moves the cursor on if it was there.
foe_kill:
        lda foe_next,x
        cpx foe_cursor
        bne unlink
        sta foe_cursor
unlink: cpx foe_head
        bne @seek
        sta foe_head
        beq release
@seek:  ldy foe_head
@step:  txa
        cmp foe_next,y
        beq @found
        lda foe_next,y
        tay
        bne @step
@found: lda foe_next,x
        sta foe_next,y
release:
        lda foe_free
        sta foe_next,x
        stx foe_free
        rts

; Moves the cursor to the next foe, or from the end to the first.
foe_advance:
        lda foe_head
        ldx foe_cursor
        beq @store
        lda foe_next,x
@store: sta foe_cursor
        rts

; As foe_add, but with no foe left it gives up for its caller too.
foe_add_or_quit:
        jsr foe_add
        bcc @done
        pla
        pla
@done:  rts

wave:   jsr foe_add_or_quit
wave_added:
        inc foe_kind,x
        rts

; As foe_add, but the oldest foe makes room.
foe_force:
        jsr foe_add
        bcc @done
        pha
        ldy foe_head
@last:  tya
        tax
        ldy foe_next,x
        bne @last
        jsr foe_kill
        pla
        jmp foe_add
@done:  rts

; A level begins with its boss, and ends before its last foe is killed.
level_init:
        jsr foes_init
        lda #$B0
        jmp foe_add

; These two have a fault each: the first loses the other foes, and the second forgets to free one.
foes_kill_all:
        ldx foe_head
        beq @done
        lda #0
        sta foe_head
        beq release
@done:  rts

foe_kill_first:
        ldx foe_head
        beq @done
        lda foe_next,x
        sta foe_head
@done:  rts

slots_init:
        lda #0
        ldx #SLOTS - 1
@slot:  sta slot_used,x
        dex
        bpl @slot
        rts

; Out: X, a shot's slot; or carry set.
shot_take:
        ldx #2
@scan:  lda slot_used,x
        beq @got
        inx
        cpx #8
        bne @scan
        rts
@got:   inc slot_used,x
        clc
        rts

slot_drop:
        dec slot_used,x
        rts
