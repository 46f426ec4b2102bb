# Each folder uses the public API alone. In a project of your own, begin with find_package(listcheck REQUIRED).
add_subdirectory(sprites)
add_subdirectory(ring)
add_subdirectory(suite)
