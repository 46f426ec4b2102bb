find_package(nlohmann_json REQUIRED)

listcheck_room(report LINK listcheck_search COLD .)
target_link_libraries(listcheck_report PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(NOT LISTCHECK_SANITIZE)
  set_source_files_properties(json_value.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()

# The HTML report's own files, the scripts in the order in which they run.
set(page_files dom.js frames.js layout.js draw.js stage.js drawing.js player.js details.js rerun.js charts.js
  viewport.js main.js)
list(JOIN page_files "," page_scripts)
list(APPEND page_files page.html page.css embed.cmake)
list(TRANSFORM page_files PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/html/page/)
add_custom_command(OUTPUT page.cpp
  COMMAND ${CMAKE_COMMAND} -DSOURCE=page.cpp -DSCRIPTS=${page_scripts}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/html/page/embed.cmake
  DEPENDS ${page_files} COMMENT "Embedding the HTML page" VERBATIM)
target_sources(listcheck_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
