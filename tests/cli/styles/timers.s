; 6502: sorted timers in arrays. A delay of 0 marks a free slot, and the lists count from 1.
; ops: init=timers_init insert_sorted=timer_set pop_front=timer_fire clear=timers_cancel
; fault 1: cancelling leaks the last timer of the list
; fault 2: delays are compared as signed numbers
MAX_TIMERS = 10
        .zeropage
wanted: .res 1
lane:   .res 1
behind: .res 1
        .bss
delay:  .res MAX_TIMERS
link:   .res MAX_TIMERS
soonest: .res 3
        .code
timers_init:
        ldx #MAX_TIMERS - 1
        lda #0
@slot:  sta delay,x
        dex
        bpl @slot
        stx soonest
        stx soonest+1
        stx soonest+2
        rts

; A = the delay, X = the list. Gives the slot in Y, which is negative when none is free.
timer_set:
        sta wanted
        stx lane
        ldy #MAX_TIMERS - 1
@scan:  lda delay,y
        beq @got
        dey
        bpl @scan
        rts
@got:   lda wanted
        sta delay,y
        lda #$FF
        sta behind
        lda soonest-1,x
@walk:  tax
        bmi @place
        lda wanted
        cmp delay,x
.if FAULT = 2
        bmi @place
.else
        bcc @place
.endif
        stx behind
        lda link,x
        jmp @walk
@place: txa
        sta link,y
        tya
        ldx behind
        bmi @front
        sta link,x
        rts
@front: ldx lane
        sta soonest-1,x
        rts

; X = the list. Gives the delay in A, or 0.
timer_fire:
        lda #0
        ldy soonest-1,x
        bmi @none
        lda link,y
        sta soonest-1,x
        ldx delay,y
        lda #0
        sta delay,y
        txa
@none:  rts

timers_cancel:
        ldy soonest-1,x
        bmi @done
        lda link,y
        sta soonest-1,x
.if FAULT = 1
        bmi @done
.endif
        lda #0
        sta delay,y
        beq timers_cancel
@done:  rts
