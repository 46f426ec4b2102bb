listcheck_room(support LINK fmt::fmt)
