package report

import "testing"

func TestCSVTextIsNoFormula(t *testing.T) {
	for text, want := range map[string]string{"=1+1": "'=1+1", "@a": "'@a", "-3.5": "-3.5", "+": "+", "a=b": "a=b", "": ""} {
		if got := csvText(text); got != want {
			t.Errorf("csvText(%q) = %q, want %q", text, got, want)
		}
	}
}
