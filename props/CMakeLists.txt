listcheck_room(props LINK listcheck_models)
