// Package spill keeps data in memory up to a budget, and past it in temporary
// files that cannot be left behind.
package spill

import (
	"errors"
	"fmt"
	"io"
	"os"
	"unsafe"
)

// Table is an array of records without an end, all zero at first. It is quick
// where nearby records are used together.
type Table struct {
	recordWords int
	pageShift   int // a page has 1<<pageShift records
	// Page n can only be in slots[n%maxSlots].
	slots    []slot
	maxSlots int64
	last     *slot
	file     *os.File
}

type slot struct {
	page    int64
	words   []uint64
	changed bool
}

const pageWords = 2048

// NewTable returns a table of records of so many words, in about budget bytes.
func NewTable(recordWords int, budget int64) *Table {
	t := &Table{recordWords: recordWords}
	for recordWords<<t.pageShift < pageWords {
		t.pageShift++
	}
	t.maxSlots = max(2, budget/int64(8*recordWords<<t.pageShift))
	return t
}

// Read returns a record, valid until the next call.
func (t *Table) Read(index int64) ([]uint64, error) {
	if page := index >> t.pageShift; t.last == nil || t.last.page != page {
		if err := t.load(page); err != nil {
			return nil, fmt.Errorf("a temporary file failed (TMPDIR says where they go): %w", err)
		}
	}
	at := int(index&(1<<t.pageShift-1)) * t.recordWords
	return t.last.words[at : at+t.recordWords], nil
}

// Change is Read for a caller who will write to the record.
func (t *Table) Change(index int64) ([]uint64, error) {
	record, err := t.Read(index)
	if err == nil {
		t.last.changed = true
	}
	return record, err
}

func (t *Table) load(page int64) error {
	t.last = nil
	for int64(len(t.slots)) <= page%t.maxSlots {
		t.slots = append(t.slots, slot{page: -1})
	}
	s := &t.slots[page%t.maxSlots]
	if s.words == nil {
		s.words = make([]uint64, t.recordWords<<t.pageShift)
	}
	if s.page != page {
		if err := t.swap(s, page); err != nil {
			return err
		}
	}
	t.last = s
	return nil
}

func (t *Table) swap(s *slot, page int64) (err error) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&s.words[0])), 8*len(s.words))
	if s.changed {
		if t.file == nil {
			if t.file, err = Create(); err != nil {
				return err
			}
		}
		if _, err := t.file.WriteAt(bytes, s.page*int64(len(bytes))); err != nil {
			return err
		}
	}
	read := 0
	if t.file != nil {
		if read, err = t.file.ReadAt(bytes, page*int64(len(bytes))); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
	}
	clear(bytes[read:])
	s.page, s.changed = page, false
	return nil
}

// Close frees the table's file, if it has one. A nil table has none.
func (t *Table) Close() error {
	if t == nil || t.file == nil {
		return nil
	}
	return t.file.Close()
}
