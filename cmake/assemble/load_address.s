; A .prg starts with the address at which it loads: that of the first code linked.
        .segment "LOADADDR"
        .addr :+

        .code
:
