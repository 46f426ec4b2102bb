find_package(tomlplusplus REQUIRED)

listcheck_room(machine LINK listcheck_props COLD "^(descriptor|driver|image|starter|symbols)/")
target_link_libraries(listcheck_machine PRIVATE tomlplusplus::tomlplusplus)
# These bring in all the names of a CPU's namespace, which would clash with other files'.
set_source_files_properties(run/bit_skips.cpp run/core_6502.cpp run/core_sm83.cpp run/core_z80.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The machine files are built in, as rows of a table of their names and texts.
file(GLOB machines CONFIGURE_DEPENDS hardware/machines/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${machines})
set(rows "")
foreach(machine ${machines})
  get_filename_component(name ${machine} NAME_WE)
  file(READ ${machine} text)
  string(APPEND rows "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/built_in_machines.inc CONTENT "@rows@" @ONLY)
set_source_files_properties(hardware/hardware.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)
