package table_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
)

var people = strings.Fields("ann bob cyd dee eve fay gus hal ivy jon kim lou")

// ring writes a ring of twelve with three chords, a row for each edge. In the
// pattern, A and B are the ends' names, I and J their numbers from 1500, i and j
// from 1, x and y one of three countries each, k the row and w a small number.
func ring(header, pattern string) string {
	text := header
	for k := range 15 {
		a, b := k%12, (k+1)%12
		if k >= 12 {
			b = a + 6
		}
		text += strings.NewReplacer("{A}", people[a], "{B}", people[b], "{I}", fmt.Sprint(1500+a), "{J}", fmt.Sprint(1500+b),
			"{i}", fmt.Sprint(1+a), "{j}", fmt.Sprint(1+b), "{x}", []string{"de", "fr", "it"}[a/4], "{y}", []string{"de", "fr", "it"}[b/4],
			"{k}", fmt.Sprint(10+k), "{w}", fmt.Sprint(1+k%4)).Replace(pattern) + "\n"
	}
	return text
}

func TestTheEndsAreTheColumnsThatShareTheirIDs(t *testing.T) {
	want := func(pattern string) string { return strings.Join(strings.Fields(ring("", pattern)), " ") }
	checkEdges(t, want("{A}>{B}"), map[string]string{
		"date first":       ring("date,sender,recipient\n", "2024-01-{k},{A},{B}"),
		"local date":       ring("Exported:,today\n\nDatum,Absender,Empfänger\n", "{k}.01.2024,{A},{B}"),
		"tweets":           ring("tweet_id,text,author,mentioned\n", "900{k},hello {k},{A},{B}"),
		"triples":          ring("", "{A}\tfollows\t{B}"),
		"countries":        ring("", "{A},{B},{x},{y}"),
		"a fraction first": ring("n,a,b,c\n", "0.{k},{A},{B},2024"),
		"times after ends": ring("person,friend,from,to\n", "{A},{B},2001-01-{k},2002-01-{k}"),
	})
	checkEdges(t, want("{I}>{J}"), map[string]string{
		"names beside ids": ring("user_id,user_name,friend_id,friend_name\n", "{I},{A},{J},{B}"),
		"named ends":       ring("from_user_name,from_user_id,to_user,to_user_id\n", "{A},{I},{B},{J}"),
		"time first":       ring("", "312{k} {I} {J}"),
		"classes":          ring("", "312{k} {I} {J} {x} {y}"),
		"in a comment":     ring("# time, target, source\n", "{k},{J},{I}"),
	})
	checkEdges(t, want("{i}>{j}"), map[string]string{
		"weights":       ring("", "{i} {j} {w}"),
		"weights first": ring("weight,u,v\n", "{w},{i},{j}"),
	})
}

func TestNoOtherGraphIsRead(t *testing.T) {
	for content, want := range map[string]string{
		ring("", "{I},{A},{J},{B}"):                                 "--columns",
		ring("user,item,user_land,item_land\n", "{A},t{k},{x},{y}"): "--columns",
		ring("me,name,follower,follower_name\n", "7,Me,{J},{B}"):    "--columns",
		ring("author,replied,mentioned\n", "{A},{B},{B}"):           "--columns",
		ring("", "{w} {i} {j}"):                                     "--columns 2,3",
		ring("", "{A} Lee {B} Ray"):                                 "blanks in them",
		ring("source target\n", "{A} Lee {B} Ray"):                  "line 2: the row has 4 cells",
		ring("id,score\n", "{A},0.{k}"):                             "--columns",
		ring("a,b\n", "1.2{i}E+18,1.2{j}E+18"):                      "rounds",
		ring("a,b\n", "12316000000{I}0000,12316000000{J}0000"):      "rounds",
		ring("a,b\n", "{A},{B}") + "ann,NA\n":                       `line 17: "NA" stands for a missing`,
		ring("a,b\n", "{A},{B}") + "ann,None\n":                     `line 17: "None" stands for a missing`,
		ring("source,target\n", "{A},\"['{B}', 'x{k}']\""):          "several ids",
		ring("source,target\n", "{A},{B} {A}"):                      "several ids",
		ring("source,target\n", "{A},p{k}|q{k}"):                    "several ids",
		ring("0,1\n", "{i},{j}"):                                    "pandas",
		",U1,U2,U3,U4\ns1,1,1,0,0\ns2,0,1,1,0\ns3,0,0,1,1\n":        "matrix",
		"name,a,b,c\na,0,2.5,3.5\nb,2.5,0,4.5\nc,3.5,4.5,0\n":       "matrix",
		"1 2 3\n2 3\n3 4\n4 1\n":                                    ".adjlist",
		"a,b,c\nb,c,\nc,d,a\nd,e,a\n":                               ".adjlist",
	} {
		if got, err := edges(t, content); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %.40q, %v; want %q", content, got, err, want)
		}
	}
}

func TestGivenColumns(t *testing.T) {
	for _, c := range []struct{ content, columns, want string }{
		{"Title\nActor,Film,Role\nann,Up,lead\nbob,Up,voice\n", "actor,Film", "ann>Up bob>Up"},
		{"n,source,target\n7,1,2\n8,2,3\n", "1,3", "7>2 8>3"},
		{"0,1\n5,6\n6,7\n", "0,1", "5>6 6>7"},
		{"0,1\n5,6\n6,7\n", "1,2", "0>1 5>6 6>7"},
		{"5 2\n2 3 4\n3 5\n", "1,2", "5>2 2>3 3>5"},
		{"a,b\n\"NA\",x\nx,None\nNone,a\n", "1,2", "a>b NA>x x>None None>a"},
		{"user,film\n1,Jaws 2\n2,Rocky 3\n3,Saw 2\n", "user,film", "1>Jaws 2 2>Rocky 3 3>Saw 2"},
		{"a,b\n1,2\n", "a,c", ""},
		{"a,b\n1,2\n", "1,3", ""},
	} {
		if got, err := edges(t, c.content, strings.Split(c.columns, ",")...); got != c.want || adapters.IsBadInput(err) != (c.want == "") {
			t.Errorf("%q with %s: got %q, %v; want %q", c.content, c.columns, got, err, c.want)
		}
	}
}

// The first rows of a large sorted file share more with their weights than with each other.
func TestEndsAreJudgedByTheWholeFile(t *testing.T) {
	var rows strings.Builder
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 60_000 {
		fmt.Fprintf(&rows, "%d %d %d\n", i/3, random.IntN(20_000), random.IntN(200))
	}
	note, err := readEdges(write(t, rows.String()), nil, func(_, _ []byte) error { return nil })
	if err != nil || !strings.Contains(note, "columns 1,2") {
		t.Errorf("got %q, %v", note, err)
	}
}
