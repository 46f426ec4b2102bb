; A list of objects per type, over a structure of arrays. For the 6502 and, with --cpu 65c02, the 65C02.
;
; An object is a slot, 1 to CAPACITY. Slot 0 is null, so loading a link also tests it:
;
;               ldx obj_root+BULLETS
;               beq done
;       loop:   ...
;               lda obj_next,x
;               tax
;               bne loop
;
; One store makes each change to a list visible, so an interrupt handler may walk it at any time.
;
; Start the arrays on a page boundary and no indexed load crosses a page.
;
; With X16 defined, the arrays are in a bank of a Commander X16's RAM, and each routine puts its caller's bank back.

.ifndef CAPACITY
CAPACITY = 127
.endif
.ifndef LISTS
LISTS = 4
.endif
        .assert CAPACITY >= 1 && CAPACITY <= 127, error, "CAPACITY must be 1 to 127"
        .assert LISTS >= 1 && LISTS <= 128, error, "LISTS must be 1 to 128"

SLOTS     = CAPACITY + 1
IN_USE    = $80
NO_SYMBOL = $2D                 ; "-"

        .export CAPACITY, LISTS
        .export obj_init, obj_add, obj_remove, obj_root, obj_next, obj_prev, obj_symbol

        .zeropage
obj_cursor:     .res 1          ; the slot handed out last

.ifdef X16
RAM_BANK    = $00
OBJECT_BANK = 1
        .export OBJECT_BANK
obj_caller:     .res 1          ; the bank to go back to
.endif

; Both are given the load and the store of a register that they may change.
.macro  enter load, store
.ifdef X16
        load RAM_BANK
        store obj_caller
        load #OBJECT_BANK
        store RAM_BANK
.endif
.endmacro

.macro  leave load, store
.ifdef X16
        load obj_caller
        store RAM_BANK
.endif
        rts
.endmacro

        .bss
obj_used:       .res SLOTS      ; 0, or IN_USE | type
obj_next:       .res SLOTS      ; must follow obj_used: slot 0's link, always 0, ends a scan
obj_prev:       .res SLOTS
obj_symbol:     .res SLOTS
obj_root:       .res LISTS

        .code

; Empties every list.
obj_init:
        enter lda, sta
        ldx #CAPACITY
@slot:  lda #NO_SYMBOL
        sta obj_symbol,x
        lda #0
        sta obj_used,x
        sta obj_next,x
        sta obj_prev,x
        dex
        bpl @slot
        sta obj_cursor
        ldx #LISTS-1
@root:  sta obj_root,x
        dex
        bpl @root
        leave lda, sta

; Puts a new object at the front of its type's list.
; In:  Y = type, A = symbol
; Out: carry clear and X = its slot, or carry set when every slot is used
obj_add:
        enter ldx, stx
        pha
        ldx obj_cursor
@scan:  inx
        lda obj_used,x
        bne @scan
        cpx #SLOTS
        bcs @wrap
@found: stx obj_cursor
        pla
        sta obj_symbol,x
        tya
        ora #IN_USE
        sta obj_used,x
        lda obj_root,y
.ifdef PUBLISHES_FIRST
        pha
        txa
        sta obj_root,y          ; the fault: for a moment the list ends at the new object
        pla
        sta obj_next,x
        txa
.else
        sta obj_next,x          ; its prev is 0 already, as in every unused slot
        txa
        sta obj_root,y
.endif
        ldy obj_next,x
        beq @done
        sta obj_prev,y
@done:  leave ldy, sty

@wrap:  ldx #0
.ifdef SPINS_WHEN_FULL
        bra @scan               ; the fault: with no slot unused, there is no way out
.else
@again: inx
        lda obj_used,x
        bne @again
        cpx #SLOTS
        bcc @found
        pla
.ifdef KEEPS_BANK
        rts                     ; the fault: the caller finds the objects' bank in place of its own
.else
        leave ldy, sty
.endif
.endif

; Unlinks an object and frees its slot. Does nothing to slot 0, an unused slot, or one of another type.
; In:    Y = type, X = slot
; Keeps: X
obj_remove:
        enter lda, sta
        tya
        ora #IN_USE
        cmp obj_used,x
        bne @done
        lda obj_prev,x
        beq @first
        tay
        lda obj_next,x
        sta obj_next,y
        beq @free
@back:  tay
        lda obj_prev,x
        sta obj_prev,y
@free:
.ifpc02
        stz obj_used,x
        stz obj_next,x
        stz obj_prev,x
.else
        lda #0
        sta obj_used,x
        sta obj_next,x
        sta obj_prev,x
.endif
        lda #NO_SYMBOL
        sta obj_symbol,x
@done:  leave lda, sta

@first: lda obj_next,x
        sta obj_root,y
        bne @back
.ifpc02
        bra @free
.else
        jmp @free
.endif
