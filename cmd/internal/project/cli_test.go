package project

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestCommandLineMatchesItsListing(t *testing.T) {
	w := newWorkplace(t, buildBinary(t))
	var flags []string
	for _, command := range append(w.commands(), "") {
		_, help, _ := strings.Cut(w.gridflood(append(strings.Fields(command), "--help")...), "\nFlags:\n")
		for _, match := range regexp.MustCompile(`(?m)^  (?:(-\w),|   ) (--[\w-]+)`).FindAllStringSubmatch(help, -1) {
			flags = append(flags, strings.Join(strings.Fields("gridflood "+command+" "+match[2]+" "+match[1]), " "))
		}
	}
	checkListing(t, "flags.txt", flags)

	w.write("site.asc", "ncols 5\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -1\n2 1 3 0 1\n1 1 0 4 0\n5 1 1 0 -1\n")
	w.write("site.prj", "EPSG:32632")
	w.write("queries.csv", "0.5,0.5,1.5,1.5\n")
	w.write("level.tmx", `<map width="1" height="1" tilewidth="8" tileheight="8"><group name="g"><objectgroup><object name="a"/></objectgroup></group></map>`)
	var keys []string
	// Between them, these must bring out every key.
	for _, line := range []string{
		"regions site.asc --world --by-value --count NAME==1 --measure NAME=site.asc --shape --core 1 --isolation --contacts",
		"regions site.asc site.asc --summary",
		"regions site.asc --volume --cell-size 1",
		"fill site.asc --volume",
		"info site.asc --volume --cell-size 1",
		"distance site.asc --volume --from =2",
		"fill site.asc --world",
		"fill site.asc --heights --world",
		"sieve site.asc --min-area 2 --world",
		"info site.asc --of 1",
		"info level.tmx",
		"show site.asc --of 1",
		"convert site.asc mask.tif --of 1",
		"distance site.asc --world --from =2",
		"distance site.asc --from =2 --from =5 --matrix",
		"path site.asc --world --from =2 --to =5",
		"path site.asc --world --from 3.5,2.5 --to 2.5,1.5 --snap 1",
		"path site.asc --world --from =2 --to 4.5,0.5 --closest",
		"path site.asc --world --queries queries.csv",
		"breach site.asc --world --from =4 --door 0",
		"breach site.asc --world --from =4",
		"breach site.asc --from =2 --from =4 --together --door 0",
		"escape site.asc --world --from =2 --from =4 --hazard =3 -o margins.tif",
		"stress fire --runs 5 -- gridflood solve sheep",
		"stress grid --runs 5 --reference true -- true",
	} {
		args := slices.Insert(strings.Fields(line), 1, "--json")
		var report any
		if err := json.Unmarshal([]byte(w.gridflood(args...)), &report); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		keys = appendKeys(keys, args[0]+" ", report)
	}
	checkListing(t, "json.txt", keys)
}

func appendKeys(keys []string, path string, value any) []string {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			keys = appendKeys(append(keys, path+"."+key), path+"."+key, member)
		}
	case []any:
		for _, element := range value {
			keys = appendKeys(keys, path+"[]", element)
		}
	}
	return keys
}
