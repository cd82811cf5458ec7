package cli

import (
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// obeysEscapeCodes asks a console to obey them; left alone, it may print them.
func obeysEscapeCodes(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	console := windows.Handle(file.Fd())
	var mode uint32
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
