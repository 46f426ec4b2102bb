find_package(rapidcheck REQUIRED)

listcheck_room(search LINK listcheck_props rapidcheck COLD "^confirm/")
