package safetext

import "testing"

func TestLinesDefuseControlCodes(t *testing.T) {
	got := Lines("a\x1b[2Jb\u009b\u202e\xff\r\nZoë\t日本")
	if want := "a\ufffd[2Jb\ufffd\ufffd\ufffd \nZoë 日本"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Line("a\nb"); got != "a b" {
		t.Errorf("Line kept a line break: %q", got)
	}
}

func TestCell(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "@ann": "'@ann", "-2+3": "'-2+3", "\n+1": "'\n+1",
		"'=1": "''=1", "a=b": "a=b", "": "",
	} {
		if got := Cell(text); got != want || FromCell(got) != text {
			t.Errorf("Cell(%q) = %q, want %q; read back as %q", text, got, want, FromCell(got))
		}
	}
}
