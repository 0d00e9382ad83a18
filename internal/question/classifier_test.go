//go:build unix

package question_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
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

func TestSiteTextReachesTheClassifierAsData(t *testing.T) {
	trap := filepath.Join(t.TempDir(), "ran")
	bio := "'; touch " + trap + "\n$(touch " + trap + ")"
	c := open(t, question.ClassifierOptions{Command: "cat"})
	fields, err := c.Classify(t.Context(), question.Account{ID: "a", Fields: new(adapters.FieldWriter).Text("bio", bio).Fields()})
	if _, statErr := os.Stat(trap); err != nil || fields.Get("bio").Text != bio || statErr == nil {
		t.Errorf("got %q, %v; looking for the trap gave %v", fields, err, statErr)
	}
}

func TestFaultsNameTheirCauseAndKeepTheWork(t *testing.T) {
	for then, want := range map[string]string{
		`echo out of memory >&2; exit 3`: "(exit status 3), and last wrote: out of memory",
		`exit 0`:                         "ended without answering",
		`sleep 60`:                       "no answer in 1s",
		`echo Loading`:                   `"Loading", which is not a JSON object`,
		`echo '{"id":"z"}'`:              `for the id "z"`,
		`echo '{"yes":"maybe"}'`:         "another type",
		`echo '{"more":{"a":1}}'`:        "nested",
		`head -c 2000000 /dev/zero | tr '\0' x; cat`: "more than",
	} {
		store := memoryStore{}
		o := question.ClassifierOptions{Command: `read a; echo '{"yes":true}'; read b; ` + then, Store: store, Patience: time.Second}
		c := open(t, o)
		if _, err := c.Classify(t.Context(), question.Account{ID: "a"}); err != nil {
			t.Fatal(err)
		}
		if _, err := c.Classify(t.Context(), question.Account{ID: "b"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", then, err, want)
		}
		again := open(t, o)
		fields, err := again.Classify(t.Context(), question.Account{ID: "a"})
		if err != nil || !fields.Get("yes").Bool || again.Calls() != 0 || len(store) != 1 {
			t.Errorf("%s: got %q, %v after %d calls, with %d answers kept", then, fields, err, again.Calls(), len(store))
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
		if fields, err := c.Classify(t.Context(), question.Account{ID: "a"}); err != nil || fields.Get("v").Text != answer {
			t.Errorf("got %q, %v, want %s", fields, err, answer)
		}
	}
}

func TestCancellingEndsTheWait(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	c := open(t, question.ClassifierOptions{Command: "sleep 60"})
	if _, err := c.Classify(ctx, question.Account{ID: "a"}); !errors.Is(err, context.DeadlineExceeded) {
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
