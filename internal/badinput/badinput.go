// Package badinput marks the errors that the user's own input caused, so that
// the command can exit with status 2 on them.
package badinput

import "fmt"

// Error is a fault in what the user gave: a file, a flag, an expression or a start.
type Error struct{ Err error }

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Errorf formats an [Error] as [fmt.Errorf] would.
func Errorf(format string, args ...any) error {
	return &Error{fmt.Errorf(format, args...)}
}
