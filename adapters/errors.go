package adapters

import (
	"errors"
	"fmt"
)

// InputError is a fault in what the user gave: a file, a flag, an expression or
// a start. The command exits with status 2 on it.
type InputError struct{ Err error }

func (e *InputError) Error() string { return e.Err.Error() }
func (e *InputError) Unwrap() error { return e.Err }

// BadInput formats an [InputError] as [fmt.Errorf] would.
func BadInput(format string, args ...any) error {
	return &InputError{fmt.Errorf(format, args...)}
}

// IsBadInput reports whether err is or wraps an [InputError].
func IsBadInput(err error) bool {
	_, ok := errors.AsType[*InputError](err)
	return ok
}
