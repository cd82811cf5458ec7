package tables

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestPointsAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"3,4.5\n", "3 4.5", "3\t4,5\r\n\r\n", "\ufeffX;Y\n3;4,5\n", "id,lat,lon\n1,4.5,3\n", "Wells\n\nmill,3,4.5\n", "# x y\n3 4.5\n",
		"x,y,world_x,world_y\n0,0,3,4.5\n", "POINT_X,POINT_Y,name\n3,4.5,\"a, b\"\n",
	} {
		if got, err := ParsePoints([]byte(text), true); err != nil || len(got) != 1 || got[0].X != 3 || got[0].Y != 4.5 {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{"1,2,3\n": "a heading", "1,2\n3,\n": "line 2: y is missing", "x;y\n1,024;2": "thousands", "x,y\n": "no point"} {
		if _, err := ParsePoints([]byte(text), false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestPointsInAVolume(t *testing.T) {
	for _, text := range []string{"3,4.5,6\n", "3 4.5 6", "Seeds\n\nZ;Y;X\r\n6;4,5;3\r\n", "x,y,z,world_x,world_y,world_z\n0,0,0,3,4.5,6\n"} {
		if got, err := ParseVolumePoints([]byte(text), true); err != nil || len(got) != 1 || got[0] != (Point{got[0].Line, 3, 4.5, 6}) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{"1,2\n": "three numbers", "x,y,height\n1,2,3\n": "three numbers", "1,2,3\n4,5,\n": "line 2: z is missing"} {
		if _, err := ParseVolumePoints([]byte(text), false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestCostsAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"11,\n41,2.5\n", "11 inf\n41 2.5", "Costs of cover\nnlcd;price\n11;NA\n41;2,5\n\n", "name,cost,value\nwater,,11\nforest,2.5,41\n", "11\t\n41\t2,5\n",
	} {
		costs, err := ParseCosts([]byte(text))
		got := map[string]float64{}
		for _, c := range costs {
			got[c.Value] = c.Cost
		}
		if err != nil || !math.IsInf(got["11"], 1) || got["41"] != 2.5 {
			t.Errorf("%q: got %v, %v", text, costs, err)
		}
	}
	for text, want := range map[string]string{"1,2,3\n": "name the columns", "1,2\n3,-1\n": "line 2: the cost, -1, is negative", "1,2\n3,high": "not a number", "": "no cost"} {
		if _, err := ParseCosts([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzPointsAndCosts(f *testing.F) {
	f.Add("title\nx;y;cost\n1;2,5;\n")
	f.Fuzz(func(t *testing.T, text string) {
		if points, err := ParsePoints([]byte(text), false); err == nil && slices.ContainsFunc(points, func(p Point) bool { return p.X-p.X != p.Y-p.Y }) {
			t.Errorf("%v are not all finite", points)
		}
		if points, err := ParseVolumePoints([]byte(text), false); err == nil && slices.ContainsFunc(points, func(p Point) bool { return p.Z-p.Z != 0 }) {
			t.Errorf("%v are not all finite", points)
		}
		if costs, err := ParseCosts([]byte(text)); err == nil && slices.ContainsFunc(costs, func(c Cost) bool { return !(c.Cost >= 0) }) {
			t.Errorf("%v are not all from 0 up", costs)
		}
	})
}
