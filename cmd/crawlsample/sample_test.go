package main

import "testing"

func TestAnEmptySampleReplacesNoFile(t *testing.T) {
	u := newUser(t)
	u.write("edges.csv", "source,target\na,b\nb,c\nc,a\n")
	u.write("sample.jsonl", "earlier\n")
	u.run("sample", "edges.csv", "-n", "2", "--where", "degree > 5", "-o", "sample.jsonl")
	if got := u.read("sample.jsonl"); got != "earlier\n" {
		t.Errorf("the file now holds %q", got)
	}
}
