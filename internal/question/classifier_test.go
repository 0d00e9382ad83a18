//go:build unix

package question_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/question"
)

type memoryStore map[string][]byte

func (m memoryStore) Answer(id, key string) ([]byte, bool, error) {
	answer, ok := m[id+"/"+key]
	return answer, ok, nil
}

func (m memoryStore) KeepAnswer(id, key string, answer []byte) error {
	m[id+"/"+key] = answer
	return nil
}

func open(t *testing.T, o question.ClassifierOptions) *question.Classifier {
	t.Helper()
	c, err := question.NewClassifier(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

// classify asks about accounts with the given ids.
func classify(ctx context.Context, c *question.Classifier, ids ...string) ([]adapters.Fields, error) {
	subjects := make([]question.Subject, len(ids))
	for i, id := range ids {
		subjects[i].ID = id
	}
	return c.Classify(ctx, subjects, func(int) {})
}

func TestSiteTextReachesTheClassifierAsData(t *testing.T) {
	trap := filepath.Join(t.TempDir(), "ran")
	bio := "'; touch " + trap + "\n$(touch " + trap + ")"
	account := question.Account{ID: "a", Fields: new(adapters.FieldWriter).Text("bio", bio).Fields()}
	fields, err := open(t, question.ClassifierOptions{Command: "cat"}).Classify(t.Context(), []question.Subject{{Account: account}}, func(int) {})
	if _, statErr := os.Stat(trap); err != nil || fields[0].Get("bio").Text != bio || statErr == nil {
		t.Errorf("got %q, %v; looking for the trap gave %v", fields, err, statErr)
	}
}

func TestFaultsNameTheirCauseAndKeepTheWork(t *testing.T) {
	for then, want := range map[string]string{
		`echo out of memory >&2; exit 3`:             "(exit status 3), and last wrote: out of memory",
		`exit 0`:                                     "ended without answering",
		`sleep 60`:                                   "no answer in 1s",
		`echo Loading`:                               `"Loading", which is not a JSON object`,
		`echo '{"id":"z"}'`:                          `for the id "z"`,
		`echo '{"yes":"maybe"}'`:                     "another type",
		`echo '{"more":{"a":1}}'`:                    "nested",
		`echo '{"yes":true}'; echo '{}'`:             "before it was asked",
		`head -c 2000000 /dev/zero | tr '\0' x; cat`: "more than",
	} {
		store := memoryStore{}
		o := question.ClassifierOptions{Command: `read a; echo '{"yes":true}'; read b; ` + then, Store: store, Patience: time.Second}
		c := open(t, o)
		if _, err := classify(t.Context(), c, "a"); err != nil {
			t.Fatal(err)
		}
		if _, err := classify(t.Context(), c, "b"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", then, err, want)
		}
		again := open(t, o)
		fields, err := classify(t.Context(), again, "a")
		if err != nil || !fields[0].Get("yes").Bool || again.Tally().Calls != 0 || len(store) != 1 {
			t.Errorf("%s: got %q, %v after %+v, with %d answers kept", then, fields, err, again.Tally(), len(store))
		}
	}
}

// echoID answers each line with the id in it, in a field too.
const echoID = `sed -u 's/"id":\("[0-9]*"\)/&,"seen":\1/'`

func TestBatchesAndAnswersOutOfOrder(t *testing.T) {
	batches := func(size int) string {
		return fmt.Sprintf(`while b=$(for i in $(seq %d); do read -r l && echo "$l"; done); [ -n "$b" ]; do echo "$b" | tac; done | `, size) + echoID
	}
	for name, command := range map[string]string{
		"as many as are in flight": batches(8), "more than that": batches(16), "fewer": batches(3),
		"all at once": "sort -r | " + echoID, "without ids": `sed -u s/id/seen/`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := open(t, question.ClassifierOptions{Command: command, Patience: 2 * time.Second})
			for round := range 2 {
				var ids []string
				for i := range 40 {
					ids = append(ids, fmt.Sprint(40*round+i))
				}
				fields, err := classify(t.Context(), c, ids...)
				if err != nil || !slices.EqualFunc(fields, ids, func(f adapters.Fields, id string) bool { return f.Get("seen").Text == id }) {
					t.Fatalf("got %q, %v", fields, err)
				}
			}
		})
	}
}

func TestASkippedLineShiftsNoAnswer(t *testing.T) {
	store := memoryStore{}
	c := open(t, question.ClassifierOptions{Command: `sed -u '2d; s/id/seen/'`, Store: store, Patience: time.Second})
	if _, err := classify(t.Context(), c, "1", "2", "3"); err == nil || len(store) > 0 {
		t.Errorf("got %v, and kept %q", err, store)
	}
}

func TestAnErrorIsNeverKeptAsAnAnswer(t *testing.T) {
	for _, reply := range []string{`{"error":"rate limit"}`, `{"yes":false,"error":{"code":429}}`, `{"yes":null}`, `{"detail":"busy"}`, `{}`} {
		t.Setenv("REPLY_B", reply)
		o := question.ClassifierOptions{Command: `while read l; do case $l in *'"b"'*) echo "$REPLY_B";; *) echo '{"yes":true}';; esac; done`, Wanted: []string{"yes"}, Store: memoryStore{}}
		if fields, err := classify(t.Context(), open(t, o), "a", "b"); err != nil || fields[1].Get("yes").Type != adapters.Missing {
			t.Errorf("%s: got %q, %v", reply, fields, err)
		}
		t.Setenv("REPLY_B", `{"yes":true}`)
		again := open(t, o)
		if fields, err := classify(t.Context(), again, "a", "b"); err != nil || !fields[1].Get("yes").Bool || again.Tally().Calls != 1 {
			t.Errorf("after %s: got %q, %v after %+v", reply, fields, err, again.Tally())
		}
	}
}

func TestAnEditedScriptIsAskedAgain(t *testing.T) {
	script, store := filepath.Join(t.TempDir(), "my judge.sh"), memoryStore{}
	for _, answer := range []string{"old", "new"} {
		if err := os.WriteFile(script, []byte(`read a; echo '{"v":"`+answer+`"}'`), 0o600); err != nil {
			t.Fatal(err)
		}
		c := open(t, question.ClassifierOptions{Command: `sh "` + script + `"`, Store: store})
		if fields, err := classify(t.Context(), c, "a"); err != nil || fields[0].Get("v").Text != answer {
			t.Errorf("got %q, %v, want %s", fields, err, answer)
		}
	}
}

func TestCancellingEndsTheWait(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := classify(ctx, open(t, question.ClassifierOptions{Command: "sleep 60"}), "a"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAnUnknownCommandIsRefusedAtOnce(t *testing.T) {
	for _, command := range []string{" ", "no-such-classifier --fast", "./classifier_test.go", "sh absent.sh"} {
		if _, err := question.NewClassifier(question.ClassifierOptions{Command: command}); !adapters.IsBadInput(err) {
			t.Errorf("%q: got %v", command, err)
		}
	}
}
