package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"github.com/crawlsample/crawlsample/internal/badinput"
)

const maxSiteFile = 1 << 20

// List is a list of texts in a site file, where one text alone is a list too.
type List []string

// UnmarshalYAML takes either form.
func (l *List) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = List{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}

// LoadSite reads a site file. Every fault is an [badinput.Error].
func LoadSite(path string) (Site, error) {
	file, err := os.Open(path)
	if err != nil {
		return Site{}, badinput.Errorf("cannot read the site file: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSiteFile+1))
	if err != nil {
		return Site{}, badinput.Errorf("cannot read the site file: %w", err)
	}
	return ParseSite(path, data)
}

// ParseSite reads a site file's content. Errors begin with name and the line.
func ParseSite(name string, data []byte) (Site, error) {
	site, err := decodeSite(data)
	if err != nil {
		return Site{}, badinput.Errorf("%s: %s", name, strings.Replace(plainWords(err), "{adapter}", strconv.Quote(site.Adapter), 1))
	}
	return site, nil
}

func decodeSite(data []byte) (Site, error) {
	if len(data) > maxSiteFile {
		return Site{}, errors.New("larger than 1 MiB, so not a site file")
	}
	var keys map[string]yaml.Node
	if err := yaml.Unmarshal(data, &keys); err != nil {
		return Site{}, err
	}
	adapter := strings.ToLower(strings.TrimSpace(norm.NFKC.String(keys["adapter"].Value)))
	site, err := decodeFor(adapter, data)
	if site.Adapter = adapter; err == nil {
		err = site.check()
	}
	if bad, ok := errors.AsType[*keyError](err); ok {
		err = fmt.Errorf("line %d: %w", keys[bad.key].Line, err)
	}
	return site, err
}

// decodeFor accepts the common keys and those of the named adapter.
func decodeFor(adapter string, data []byte) (Site, error) {
	switch adapter {
	case "":
		return Site{}, errors.New("the key adapter is missing: write adapter: html, adapter: json or a preset's name")
	case "html":
		site, own, err := decodeWith[HTML](data)
		site.HTML = own
		return site, err
	case "json":
		site, own, err := decodeWith[JSON](data)
		site.JSON = own
		return site, err
	}
	site, _, err := decodeWith[struct{}](data)
	return site, err
}

func decodeWith[Own any](data []byte) (Site, Own, error) {
	var file struct {
		Site Site `yaml:",inline"`
		Own  Own  `yaml:",inline"`
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err := decoder.Decode(&file)
	for err == nil {
		var more map[string]yaml.Node
		if err = decoder.Decode(&more); len(more) > 0 {
			err = errors.New("holds more than one YAML document; keep one site to a file")
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return file.Site, file.Own, err
}

// rewordings turn the YAML library's talk of Go types into the user's terms.
var rewordings = []struct {
	found *regexp.Regexp
	say   string
}{
	{regexp.MustCompile(`field (token|cookie|password) not found in type .*`), "unknown key $1: a secret is never written in the file; name its variable with token_env or cookie_env"},
	{regexp.MustCompile(`field (.*?) not found in type .*`), `unknown key "$1" for the adapter {adapter}; crawlsample init writes a file with every key of an adapter`},
	{regexp.MustCompile("cannot unmarshal !!\\w+ (`.*` )?into time.Duration"), "${1}is not a duration: give it a unit, as in 30s"},
	{regexp.MustCompile("cannot unmarshal !!\\w+ (`.*` )?into int"), "${1}is not a whole number"},
	{regexp.MustCompile("cannot unmarshal !!\\w+ (`.*` )?into bool"), "${1}is neither true nor false"},
	{regexp.MustCompile(`cannot unmarshal .*into string`), "expected one text; put it in quotes if it holds a colon or begins with [ or {"},
	{regexp.MustCompile(`cannot unmarshal .*into \[\].*`), "expected a list"},
	{regexp.MustCompile(`cannot unmarshal .*`), "expected lines of the form key: value"},
	{regexp.MustCompile(`.*(UTF-8|control characters).*`), "is not UTF-8 text; save it as UTF-8"},
	{regexp.MustCompile(`found character that cannot start any token`), "a tab, or a value that needs quotes (such as \"@name\"); indent with spaces"},
}

func plainWords(err error) string {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if several, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = several.Errors[0]
	}
	for _, r := range rewordings {
		if r.found.MatchString(message) {
			return r.found.ReplaceAllString(message, r.say)
		}
	}
	return message
}
