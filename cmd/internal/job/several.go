package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gridflood/gridflood/internal/parallel"
)

// Sheet is one of several maps, with its regions or with what went wrong.
type Sheet struct {
	File string
	// Page counts from 1.
	Page    int
	Regions *Regions
	Err     error
}

// FindRegionsOfEach is FindRegions for each of some files, or for each of their pages
// if the request's Map says AllPages. It shares them among the cores, and the
// memory among those at work. visit gets them in order, and each is closed after it.
func FindRegionsOfEach(ctx context.Context, host Host, req RegionsRequest, files []string, visit func(Sheet) error) error {
	r := newRun(ctx, host, req.Request)
	sheets := r.sheetsOf(files)
	workers := min(parallel.Workers(req.Workers), len(sheets))
	req.MaxMemory, req.Workers = r.MaxMemory/int64(workers), max(1, parallel.Workers(req.Workers)/workers)
	report, end := host.Begin(Task{Name: Listing, Unit: "maps"})
	defer end()

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// Each sheet waits for the one before it, which a worker has taken already.
	turns := make([]chan struct{}, len(sheets)+1)
	for i := range turns {
		turns[i] = make(chan struct{})
	}
	close(turns[0])
	var first *Result
	parallel.For(workers, len(sheets), func(_, i int) {
		defer close(turns[i+1])
		sheet, own := sheets[i], req.forSheet(sheets[i])
		if sheet.Err == nil && ctx.Err() == nil {
			if sheet.Regions, sheet.Err = FindRegions(ctx, quietHost{host}, own); sheet.Err == nil {
				defer sheet.Regions.Close()
			} else if req.Map.AllPages {
				sheet.Err = fmt.Errorf("page %d: %w", sheet.Page, sheet.Err)
			}
		}
		if <-turns[i]; ctx.Err() != nil {
			return
		}
		if sheet.Err == nil {
			if first = cmp.Or(first, &sheet.Regions.Result); first.IsVolume() != sheet.Regions.IsVolume() {
				sheet.Err = errors.New("maps and volumes cannot share a table; --volume reads all as volumes")
			} else if unit := sheet.Regions.Unit(); unit != first.Unit() {
				r.warnf("%s is measured in %s, but %s in %s; each row is in its own map's unit", sheet.File, unit, first.Header.Name, first.Unit())
			}
		}
		if err := visit(sheet); err != nil {
			stop(err)
		}
		report(int64(i+1), int64(len(sheets)))
	})
	return context.Cause(ctx)
}

func (r *run) sheetsOf(files []string) (sheets []Sheet) {
	for _, file := range files {
		if !r.Map.AllPages {
			sheets = append(sheets, Sheet{File: file, Page: max(r.Map.Options.Page, 1)})
			continue
		}
		pages, err := r.countPages(file)
		for page := range max(pages, 1) {
			sheets = append(sheets, Sheet{File: file, Page: page + 1, Err: err})
		}
	}
	return sheets
}

func (r *run) countPages(file string) (int, error) {
	if file == "-" {
		return 0, errors.New("--page all needs a file, since standard input can be read only once")
	}
	o := r.options(r.Map, Spell)
	o.Page, o.Warnings = 1, nil
	reader, err := r.host.OpenMap(file, o)
	if err != nil {
		return 0, err
	}
	defer reader.Close()
	return reader.Pages(), nil
}

func (req RegionsRequest) forSheet(sheet Sheet) RegionsRequest {
	if req.Map.Name = sheet.File; req.Map.AllPages {
		req.Map.Options.Page = sheet.Page
	}
	return req
}

// quietHost shows no progress.
type quietHost struct{ Host }

func (quietHost) Begin(Task) (report func(done, total int64), end func()) {
	return func(int64, int64) {}, func() {}
}
