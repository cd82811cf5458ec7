//go:build !purego

#include "textflag.h"

// The other two kernels of bypass.go stand beside their plain forms.
//
// func storeFence()
TEXT ·storeFence(SB), NOSPLIT, $0-0
	SFENCE
	RET
