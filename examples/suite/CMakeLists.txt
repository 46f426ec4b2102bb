find_package(GTest REQUIRED)

add_executable(ring_suite ring_test.cpp)
target_link_libraries(ring_suite PRIVATE listcheck::listcheck GTest::gtest_main)
add_test(NAME ring_suite COMMAND ring_suite)
