package config

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"

	"github.com/crawlsample/crawlsample/internal/badinput"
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
		if flag := flags.Lookup(key); flag != nil && !flag.Changed && os.Getenv(variableOf(flag)) == "" {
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
		if yes, isWord := map[string]string{"yes": "true", "no": "false"}[strings.ToLower(text)]; isWord && flags.Lookup(key).Value.Type() == "bool" {
			text = yes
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

// studyEntry is one key of a study file, spelt as its flag.
type studyEntry struct {
	key string
	*yaml.Node
}

// readStudy returns the keys in the file's order.
func readStudy(path string) (entries []studyEntry, err error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxSiteFile {
		return nil, errors.New("larger than 1 MiB, so not a study file")
	}
	v := viper.NewWithOptions(viper.WithDecoderRegistry(asWritten{}))
	v.SetConfigFile(path)
	v.SetConfigType("yaml")
	if err := v.ReadInConfig(); err != nil {
		if parsing, ok := errors.AsType[viper.ConfigParseError](err); ok {
			return nil, parsing.Unwrap()
		}
		return nil, err
	}
	for _, key := range v.AllKeys() {
		if node, ok := v.Get(key).(*yaml.Node); ok {
			entries = append(entries, studyEntry{strings.ReplaceAll(strings.TrimLeft(key, "-"), "_", "-"), node})
		}
	}
	slices.SortFunc(entries, func(a, b studyEntry) int { return a.Line - b.Line })
	return entries, nil
}

// asWritten gives viper each value as the file has it. Its own decoder would make a
// number of the id 007, and lower the case of the questions' names.
type asWritten struct{}

func (d asWritten) Decoder(string) (viper.Decoder, error) { return d, nil }

func (asWritten) Decode(data []byte, values map[string]any) error {
	var nodes map[string]yaml.Node
	err := yaml.Unmarshal(data, &nodes)
	for key, node := range nodes {
		values[key] = &node
	}
	if err == nil {
		err = checkTags(nodes)
	}
	return err
}

// checkTags refuses an expression such as !bot, of which YAML would keep nothing or a part.
func checkTags(nodes map[string]yaml.Node) error {
	var todo []*yaml.Node
	for _, node := range nodes {
		todo = append(todo, &node)
	}
	for ; len(todo) > 0; todo = append(todo[1:], todo[0].Content...) {
		if node := todo[0]; node.Style&yaml.TaggedStyle != 0 || node.Style == 0 && strings.HasPrefix(node.LineComment, "#") && !strings.HasPrefix(node.LineComment, "# ") {
			return fmt.Errorf("line %d: put single quotes around a value that begins with ! or holds a #", node.Line)
		}
	}
	return nil
}

// readQuestions takes a list of questions with names, or names that each lead to one.
func readQuestions(node *yaml.Node) (questions []Question, err error) {
	step := 1
	if node.Kind == yaml.MappingNode {
		step = 2
	} else if node.Kind != yaml.SequenceNode && node.Tag != "!!null" {
		return nil, fmt.Errorf("line %d: questions must be a list, as crawlsample init study writes it", node.Line)
	}
	for i := step - 1; i < len(node.Content); i += step {
		var keys map[string]string
		if err := node.Content[i].Decode(&keys); err != nil {
			return nil, err
		}
		q := Question{Name: keys["name"]}
		if delete(keys, "name"); step == 2 {
			q.Name = node.Content[i-1].Value
		}
		for key, expr := range keys {
			q.Flag, q.Expr = key, expr
		}
		if len(keys) != 1 || !slices.Contains(questionKeys, q.Flag) {
			return nil, fmt.Errorf("line %d: a question has a name and one of %s; where and by are keys of the whole study",
				node.Content[i].Line, strings.Join(questionKeys, ", "))
		}
		questions = append(questions, q)
	}
	return questions, nil
}
