package main

import "C"

import "unsafe"

// A call is known by the address of its reply, which has room for maxResults
// values. The caller chooses it, and so can end a call however it was interrupted.

// gridflood_start runs the function that the first of count values names. It
// returns the number of results, or -1 if the call is still running.
//
//export gridflood_start
func gridflood_start(request unsafe.Pointer, count C.int, reply unsafe.Pointer) C.int {
	return C.int(start(unsafe.Slice((*value)(request), count), (*results)(reply)))
}

// gridflood_wait waits a moment longer, and returns what gridflood_start does.
//
//export gridflood_wait
func gridflood_wait(reply unsafe.Pointer) C.int { return C.int(wait((*results)(reply))) }

// gridflood_end cancels a call if need be, and returns once it has let go of its
// arguments. Its results are then no longer valid.
//
//export gridflood_end
func gridflood_end(reply unsafe.Pointer) { end((*results)(reply)) }
