find_package(tomlplusplus REQUIRED)

listcheck_room(machine LINK listcheck_props)
target_link_libraries(listcheck_machine PRIVATE tomlplusplus::tomlplusplus)
