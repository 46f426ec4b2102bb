# For g++: make CC=gcc CXX=g++ PACKAGE=listcheck
CC = clang
CXX = clang++
PACKAGE = listcheck-clang
ask = $(shell pkg-config $(1) $(PACKAGE))
CFLAGS = $(call ask,--cflags)
CXXFLAGS = $(CFLAGS) $(call ask,--variable=cxxflags)

check_sprites: sprites_subject.o sprites.o
	$(CXX) -o $@ $(call ask,--variable=first) $^ $(call ask,--libs)

check_sprites-fuzzer: PACKAGE = listcheck-fuzzer
check_sprites-fuzzer: sprites_subject.fuzz.o sprites.fuzz.o
	$(CXX) -o $@ $(call ask,--variable=first) $^ $(call ask,--libs)
%.fuzz.o: %.c; $(CC) $(CFLAGS) -c -o $@ $<
%.fuzz.o: %.cpp; $(CXX) $(CXXFLAGS) -c -o $@ $<
