find_package(rapidcheck REQUIRED)

listcheck_room(api LINK listcheck_report COLD .)
