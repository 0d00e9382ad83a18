package config

// JSON holds the keys of the json adapter.
type JSON struct{}
