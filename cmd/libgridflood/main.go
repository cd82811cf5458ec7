// Libgridflood is the C shared library behind the Python package:
//
//	go build -buildmode=c-shared -o python/gridflood/libgridflood.so ./cmd/libgridflood
//
// Its interface is private to that package, and the two are always built together.
//
// A call names a function, and passes and returns named values: numbers, text and
// arrays. Each topic has a file that registers its functions. They read their
// arguments, call the public packages, and write into arrays that NumPy owns.
// Only export.go uses cgo, so the rest is built and tested with Go alone.
package main

func main() {}
