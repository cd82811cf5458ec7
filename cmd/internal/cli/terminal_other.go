//go:build !windows

package cli

import "io"

func obeysEscapeCodes(io.Writer) bool { return true }
