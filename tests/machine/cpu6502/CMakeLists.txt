find_package(ZLIB REQUIRED)
listcheck_tests(cpu6502 listcheck_machine ZLIB::ZLIB)
