// Package config reads what the user has chosen: a run's [Settings] from flags
// and variables, and a [Site] from a site file, which is strict YAML.
package config
