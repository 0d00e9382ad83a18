// Package presettest tests the presets from end to end: whole crawls over HTTP,
// against real servers and stand-ins.
package presettest
