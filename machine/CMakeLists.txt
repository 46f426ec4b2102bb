listcheck_room(machine LINK listcheck_props)
