listcheck_room(fuzz LINK listcheck_report)
