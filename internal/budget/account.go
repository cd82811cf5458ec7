package budget

import (
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
)

// Account counts what one search allocates. Once it has refused something it
// refuses all, so a search can drop what it has no room for, and ask [Account.Err]
// now and then and before it answers. A nil Account has no limit. An Account
// serves one goroutine at a time.
type Account struct {
	// What names the search in an error.
	What string
	// From is the budget that it draws on.
	From *Budget

	own     Budget
	held    int64
	refusal *grid.MemoryError
}

// Open starts the account afresh, with a limit of its own or none for 0. It
// allocates nothing.
func (a *Account) Open(what string, limit int64) {
	if *a = (Account{What: what}); limit != 0 {
		a.own.limit, a.From = limit, &a.own
	}
}

// Take reports whether so many more bytes may be allocated, and counts them.
func (a *Account) Take(bytes int64) bool {
	if a == nil {
		return true
	}
	if a.refusal != nil {
		a.refusal.Need += bytes
		return false
	}
	if a.refusal, _ = a.From.Take(a.What, bytes).(*grid.MemoryError); a.refusal != nil {
		return false
	}
	a.held += bytes
	return true
}

// Err returns a *grid.MemoryError if anything was refused.
func (a *Account) Err() error {
	if a == nil || a.refusal == nil {
		return nil
	}
	return a.refusal
}

// Held returns the bytes that were taken and not returned.
func (a *Account) Held() int64 { return a.held }

// Return gives back bytes that were taken.
func (a *Account) Return(bytes int64) {
	a.held -= bytes
	a.From.Return(bytes)
}

// Resize returns n elements with undefined contents, in the memory of s if that
// is large enough, or none if the account refuses them.
func Resize[T any](a *Account, s []T, n int) []T {
	if n > cap(s) && !a.Take(int64(n)*int64(unsafe.Sizeof(s[0]))) {
		return s[:0]
	}
	return mem.Resize(s, n)
}

// Zeroed is [Resize] for n zeros.
func Zeroed[T any](a *Account, s []T, n int) []T {
	if n <= cap(s) {
		clear(s[:n])
	}
	return Resize(a, s, n)
}

// Grow makes room in a list for n more elements, at least doubling its memory if
// it has to move. It reports whether the account allowed that.
func Grow[T any](a *Account, list *[]T, n int) bool {
	old := *list
	if len(old)+n <= cap(old) {
		return true
	}
	if a.Err() != nil {
		return false // Asking again and again would swell the error's Need.
	}
	room := Resize[T](a, nil, max(len(old)+n, 2*cap(old), 16))
	if len(room) > 0 {
		*list = room[:copy(room, old)]
	}
	return len(room) > 0
}
