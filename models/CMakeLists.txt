listcheck_room(models LINK listcheck_support $<BUILD_INTERFACE:Boost::headers>)
