package text

import "github.com/gridflood/gridflood/mapfile/internal/raster"

// words reads a table that is not all numbers. An empty cell is a word like any
// other there, since it is how a spreadsheet draws floor.
type words struct {
	table
	symbols
	// firstWord is the cell that was no number, unless the user asked for words.
	firstWord *wordError
	// letters has 1 more than the index of each word of one byte that has been found.
	letters [256]int32
}

func (w *words) find(cell []byte) (int, bool) {
	if len(cell) == 1 && w.letters[cell[0]] > 0 {
		return int(w.letters[cell[0]]) - 1, true
	}
	i, ok := w.index[string(cell)]
	if ok && len(cell) == 1 {
		w.letters[cell[0]] = int32(i) + 1
	}
	return i, ok
}

func (w *words) indexOf(cell []byte) (int, error) {
	if i, ok := w.find(cell); ok {
		return i, nil
	}
	if isMissingWord(string(cell)) {
		i, err := w.symbols.add([]byte("NA"))
		if err == nil {
			w.index[string(cell)] = i
		}
		return i, err
	}
	return w.symbols.add(cell)
}

func (w *words) scan(r *reader) error {
	var counts []int64
	err := w.table.scan(r, func(line []byte) (cells, used, firstEmpty int, err error) {
		firstEmpty = -1
		for more := true; more; cells++ {
			var cell []byte
			if cell, line, more = cutCell(line, r.layout.separator); len(cell) == 0 {
				if firstEmpty < 0 {
					firstEmpty = cells
				}
				continue
			}
			i, err := w.indexOf(cell)
			if err != nil && len(w.index) >= maxSymbols && w.firstWord != nil {
				return 0, 0, 0, w.strayError(r, w.firstWord)
			} else if err != nil {
				return 0, 0, 0, r.badCell(r.layout.skipColumns+cells, err)
			}
			if used = cells + 1; i == len(counts) {
				counts = append(counts, 0)
			}
			counts[i]++
		}
		return cells, used, firstEmpty, nil
	})
	if err != nil || w.rows == 0 {
		return err
	}
	if err := w.checkStrays(r, counts); err != nil {
		return err
	}
	h := &r.header
	if w.hasEmpty(h.Width) {
		if _, err := w.symbols.add(nil); err != nil {
			return r.broken("%v", err)
		}
	}
	h.Kind, h.Type, h.Symbols = raster.Words, w.sampleType(), w.list
	if i, ok := w.index["NA"]; ok {
		h.NoData, h.HasNoData = h.Type.Sample(float64(i)), true
	}
	return nil
}

// checkStrays keeps a slip in a table of numbers from making it one of words unnoticed.
func (w *words) checkStrays(r *reader, counts []int64) error {
	if w.firstWord == nil {
		return nil
	}
	var numbers, others int64
	allNames := true
	for i, count := range counts {
		if _, ok := ParseNumber(w.list[i]); ok {
			numbers += count
		} else {
			others += count
			allNames = allNames && isName(w.list[i])
		}
	}
	switch first := w.firstWord; {
	case numbers <= others:
	case !allNames:
		return w.strayError(r, first)
	default:
		r.note("%s, column %d: %v, so the map is read as words; %s says that this is meant", r.place(first.line), first.column+1, first, r.options.Setting("Format", "words"))
	}
	return nil
}

func (w *words) strayError(r *reader, word *wordError) error {
	advice := r.options.Setting("Format", "words") + " reads every cell as a word"
	if word.line == w.first || w.first == 0 {
		advice = r.hint("SkipRows", word.line) + " skips a heading, and " + advice
	}
	return r.broken("%s, column %d: %v; %s", r.place(word.line), word.column+1, word, advice)
}

func (w *words) readRow(r *reader, line []byte, row raster.Band) (bool, error) {
	if !w.isRow(r, line) {
		return false, nil
	}
	line = r.cellsOf(line)
	for x := range row.Width {
		var cell []byte
		cell, line, _ = cutCell(line, r.layout.separator)
		i, ok := w.find(cell)
		if !ok {
			return false, errChanged
		}
		setIndex(row, x, i)
	}
	return true, nil
}
