package config

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// StudyTemplate is a commented study file.
//
//go:embed study.yaml
var StudyTemplate string

// Study is what a study file says beyond its flags.
type Study struct {
	// Site is a preset's name or a path, and may be empty.
	Site      string
	Questions []Question

	path string
	// values are those that the file gave to flags, with paths as they are opened.
	values map[string][]string
}

// Question is an expression with its name in plain words.
type Question struct {
	Name string
	// Flag is fraction, mean, quantiles or top.
	Flag, Expr string
}

var (
	questionKeys = []string{"fraction", "mean", "quantiles", "top"}
	// pathKeys hold paths, which start from the study file's folder.
	pathKeys = []string{"nodes", "labels", "rake", "dir", "panel", "rows", "sheet", "deposit", "output", "frame"}
	// notPaths are the values of frame that name no file.
	notPaths = []string{"auto", "none", "site"}
)

// ApplyStudy reads a study file, and sets each of its flags that has been given neither
// on the command line nor by a variable. known has the flags of all commands that
// take a study: a key for one that this command lacks is passed over.
func ApplyStudy(path string, flags, known *pflag.FlagSet) (Study, error) {
	study, err := applyStudy(path, flags, known)
	if err != nil {
		return Study{}, badinput.Errorf("%s: %s", path, plainWords(err))
	}
	return study, nil
}

func applyStudy(path string, flags, known *pflag.FlagSet) (study Study, err error) {
	keys, err := readStudy(path)
	if err != nil {
		return study, err
	}
	values := map[string][]string{}
	study.path, study.values = path, map[string][]string{}
	for _, entry := range keys {
		var texts List
		switch key := entry.key; {
		case key == "questions":
			study.Questions, err = readQuestions(entry.Node)
			for _, q := range study.Questions {
				values[q.Flag] = append(values[q.Flag], q.Expr)
			}
		case key == TrustFlag:
			err = fmt.Errorf("line %d: a file cannot vouch for itself; give --%s on the command line", entry.Line, key)
		case key != "site" && known.Lookup(key) == nil || key == "study":
			err = fmt.Errorf("line %d: unknown key %q; the keys are site, questions and the flags of estimate", entry.Line, key)
		case entry.Tag != "!!null":
			err = entry.Decode(&texts)
			values[key] = append(values[key], texts...)
		}
		if err != nil {
			return study, err
		}
	}
	if study.Site = strings.Join(values["site"], " "); strings.ContainsAny(study.Site, `./\`) {
		study.Site = besideFile(path, study.Site)
	}
	for key, texts := range values {
		if flag := flags.Lookup(key); flag != nil && !flag.Changed && os.Getenv(VariableOf(key)) == "" {
			err = errors.Join(err, study.setFlag(flags, key, texts))
		}
	}
	return study, err
}

func (s Study) setFlag(flags *pflag.FlagSet, key string, texts []string) error {
	if key == "choices" && !strings.ContainsAny(strings.Join(texts, ""), ",=") {
		texts = []string{strings.Join(texts, ",")}
	}
	for _, text := range texts {
		if isPath(key, text) {
			text = besideFile(s.path, text)
		}
		s.values[key] = append(s.values[key], text)
		if yes, isWord := textvalue.Bool(text); isWord && flags.Lookup(key).Value.Type() == "bool" {
			text = strconv.FormatBool(yes)
		}
		if err := flags.Set(key, text); err != nil {
			return fmt.Errorf("the key %s: %w", key, err)
		}
	}
	return nil
}

func isPath(key, text string) bool {
	return slices.Contains(pathKeys, key) && text != "" && (key != "frame" || !slices.Contains(notPaths, text))
}

func besideFile(file, path string) string {
	if filepath.IsAbs(path) || filepath.Dir(file) == "." {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}
