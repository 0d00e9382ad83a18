package config

import (
	"encoding/json"
	"errors"
)

// JSONBody is the body of a POST, as JSON text. In a site file it is a mapping or
// a list, or JSON in a string.
type JSONBody string

// UnmarshalYAML takes any of those forms.
func (b *JSONBody) UnmarshalYAML(decode func(any) error) error {
	var tree any
	if err := decode(&tree); err != nil {
		return err
	}
	if text, isText := tree.(string); isText {
		*b = JSONBody(text)
		return nil
	}
	text, err := json.Marshal(tree)
	if err != nil {
		return errors.New("a body must be what JSON can hold, with text for its keys")
	}
	*b = JSONBody(text)
	return nil
}

// JSONReplyTest holds for a reply that has the Status, if one is given, and passes the test.
type JSONReplyTest struct {
	JSONTest `yaml:",inline"`
	Status   int `yaml:"status"`
}
