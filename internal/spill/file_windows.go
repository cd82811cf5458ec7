package spill

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// Create returns a temporary file that is gone when it is closed, however
// the program ends.
func Create() (*os.File, error) {
	path := filepath.Join(os.TempDir(), "gridflood-"+rand.Text())
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
