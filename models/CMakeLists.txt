listcheck_room(models LINK listcheck_support Boost::headers)
