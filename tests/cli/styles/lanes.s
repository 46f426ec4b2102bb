; 6502: three lanes, each an array of eight cars with a length. A car is free while its speed is negative.
; ops: init=road_init push_back=car_enter pop_front=car_leave clear=lane_wipe
; fault 1: wiping a lane leaves its first car in use
CARS = 8
        .zeropage
lane:   .res 1
        .bss
cars_in: .res 3
queue:  .res 3 * CARS
speed:  .res CARS
paint:  .res CARS
        .code
road_init:
        lda #0
        sta cars_in
        sta cars_in+1
        sta cars_in+2
        ldx #CARS-1
        lda #$FF
@l:     sta speed,x
        dex
        bpl @l
        rts
base:   stx lane
        txa
        asl
        asl
        asl
        rts
; X = the lane, A = the paint. Gives the car in Y, which is negative if there is none.
car_enter:
        pha
        ldy #CARS-1
@f:     lda speed,y
        bmi @g
        dey
        bpl @f
        pla
        rts
@g:     pla
        sta paint,y
        lda #2
        sta speed,y
        jsr base
        clc
        adc cars_in,x
        inc cars_in,x
        tax
        tya
        sta queue,x
        rts
car_leave:
        ldy #$FF
        lda cars_in,x
        beq @o
        jsr base
        dec cars_in,x
        ldy cars_in,x
        tax
        lda queue,x
        pha
        tya
        beq @d
@s:     lda queue+1,x
        sta queue,x
        inx
        dey
        bne @s
@d:     pla
        tay
        lda #$FF
        sta speed,y
@o:     rts
lane_wipe:
        stx lane
        .if FAULT = 1
        lda cars_in,x
        cmp #1
        .endif
        .if FAULT = 1
        bne @n
        dec cars_in,x
        .endif
@n:     jsr car_leave
        ldx lane
        tya
        bpl lane_wipe
        rts
