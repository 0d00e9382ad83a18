package question

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	shellWord  = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
	plainLine  = regexp.MustCompile(`^[\w./-]+( [^;&|$~*%"'\\]*)?$`)
	scriptEnds = []string{".py", ".r", ".js", ".mjs", ".ts", ".sh", ".rb", ".pl", ".jl", ".go", ".awk", ".jq", ".ps1", ".bat", ".cmd"}
)

// identify sums up a command and the scripts that it names, so that the answers
// of a script that has since been edited are not used.
func identify(command string) ([]byte, error) {
	words := shellWord.FindAllString(command, -1)
	if len(words) == 0 {
		return nil, errors.New("the command is empty")
	}
	if plainLine.MatchString(command) {
		if err := findProgram(words); err != nil {
			return nil, err
		}
	}
	sum := sha256.New()
	sum.Write([]byte(command))
	for i, word := range words {
		path := strings.Trim(word, `"'`)
		if i == 0 || isScript(path) {
			sum.Write(fingerprint(path))
		}
	}
	return sum.Sum(nil), nil
}

// fingerprint is a script's text, a large program's size and date, or nothing.
func fingerprint(path string) []byte {
	const largestScript = 1 << 20
	info, err := os.Stat(path)
	switch {
	case err != nil || !info.Mode().IsRegular():
		return nil
	case info.Size() > largestScript:
		return fmt.Append(nil, info.Size(), info.ModTime().UnixNano())
	}
	script, _ := os.ReadFile(path) // A file that cannot be read fails when it is run.
	return script
}

func isScript(path string) bool {
	return slices.Contains(scriptEnds, strings.ToLower(filepath.Ext(path)))
}

// findProgram spares the user a crawl before learning of a mistyped command.
func findProgram(words []string) error {
	if _, err := exec.LookPath(words[0]); err != nil && words[0] != "exec" && words[0] != "exit" {
		return fmt.Errorf("%w; give a command line, such as 'python3 classify.py'", errors.Unwrap(err))
	}
	if len(words) > 1 && isScript(words[1]) && words[1][0] != '-' {
		if _, err := os.Stat(words[1]); err != nil {
			return fmt.Errorf("%s: %w", words[1], errors.Unwrap(err))
		}
	}
	return nil
}
