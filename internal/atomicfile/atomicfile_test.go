package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
)

func TestAFailedWriteLeavesTheOldFileAndNoDraft(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out.csv")
	put := func(text string, failure error) error {
		return Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return errors.Join(err, failure)
		})
	}
	if err := put("old", nil); err != nil {
		t.Fatal(err)
	}
	if err := put(strings.Repeat("new", 1<<16), io.ErrShortWrite); !errors.Is(err, io.ErrShortWrite) {
		t.Fatalf("got %v, want the writer's failure", err)
	}
	content, _ := os.ReadFile(path)
	files, _ := os.ReadDir(dir)
	if string(content) != "old" || len(files) != 1 {
		t.Errorf("the folder holds %d files, and the output %d bytes", len(files), len(content))
	}
}

func TestCheck(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{dir, filepath.Join(dir, "missing", "out.csv"), filepath.Join(dir, "in.csv")} {
		if err := Check(path, "", dir+"/./in.csv"); !adapters.IsBadInput(err) {
			t.Errorf("Check(%s) = %v, want bad input", path, err)
		}
	}
	if err := Check(filepath.Join(dir, "out.csv")); err != nil {
		t.Error(err)
	}
	if files, _ := os.ReadDir(dir); len(files) != 0 {
		t.Errorf("Check left %v behind", files)
	}
}
