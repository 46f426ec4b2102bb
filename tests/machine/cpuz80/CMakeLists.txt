find_package(ZLIB REQUIRED)
find_library(LISTCHECK_Z80EX z80ex REQUIRED)
listcheck_tests(cpuz80 listcheck_machine ZLIB::ZLIB ${LISTCHECK_Z80EX})
