listcheck_room(search LINK listcheck_props rapidcheck)
