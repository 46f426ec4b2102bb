# report_subjects is a checker for tests/cli. The exported cases are what it makes of the traces here.
add_library(report_subject_code OBJECT subjects.cpp)
target_link_libraries(report_subject_code PUBLIC listcheck::listcheck)
listcheck_own_code(report_subject_code)

add_executable(report_subjects)
target_link_libraries(report_subjects PRIVATE report_subject_code listcheck_main)
listcheck_own_code(report_subjects)

string(ASCII 1 control)
set(subject_of_sound sound)
set(subject_of_long long)
set(subject_of_arena wide-arena)
set(subject_of_hostile "</script><b a=\"&'\">]]>\\??!${control}7é")
set(cases "")
foreach(case IN ITEMS sound:middle long:middle arena:overlap hostile:short)
  string(REGEX MATCH "(.*):(.*)" case ${case})
  set(trace ${CMAKE_CURRENT_SOURCE_DIR}/${CMAKE_MATCH_2}.trace)
  add_custom_command(OUTPUT ${CMAKE_MATCH_1}.inc
    COMMAND report_subjects export "${subject_of_${CMAKE_MATCH_1}}" ${trace} -o ${CMAKE_MATCH_1}.inc
    DEPENDS report_subjects ${trace} VERBATIM)
  string(APPEND cases "#include \"${CMAKE_MATCH_1}.inc\"\n")
endforeach()

# One file for them all, since GoogleTest's header is most of the cost of each.
file(CONFIGURE OUTPUT exported_cases.cpp CONTENT "${cases}")
add_executable(exported_cases ${CMAKE_CURRENT_BINARY_DIR}/exported_cases.cpp sound.inc long.inc arena.inc hostile.inc)
target_link_libraries(exported_cases PRIVATE report_subject_code GTest::gtest_main)
listcheck_own_code(exported_cases)
