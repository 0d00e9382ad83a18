package config

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"
)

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
