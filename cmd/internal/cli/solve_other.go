//go:build !linux

package cli

import "os"

func mapWhole(*os.File) (data []byte, release func()) { return nil, nil }
