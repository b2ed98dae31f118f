BM ?= 16
BN ?= 16

transpose: transpose.cpp
	$(CXX) -O2 -DBM=$(BM) -DBN=$(BN) $< -o $@
