//go:build !windows

package spill

import "os"

// Create returns a temporary file that is gone when it is closed, however
// the program ends.
func Create() (*os.File, error) {
	f, err := os.CreateTemp("", "gridflood-")
	if err != nil {
		return nil, err
	}
	os.Remove(f.Name())
	return f, nil
}
