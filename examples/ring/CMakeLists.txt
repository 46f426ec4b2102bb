listcheck_add(check_ring ring_subject.cpp)
