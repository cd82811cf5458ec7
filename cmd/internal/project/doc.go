// Package project holds the tests of the project as a whole: that imports go one
// way, that the public API matches its listing, and that the commands in the docs
// run as written.
package project
