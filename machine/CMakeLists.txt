find_package(tomlplusplus REQUIRED)

listcheck_room(machine LINK listcheck_props COLD "^(descriptor|driver|image|starter|symbols)/")
target_link_libraries(listcheck_machine PRIVATE tomlplusplus::tomlplusplus)
