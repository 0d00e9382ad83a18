package adapters

import (
	"errors"

	"github.com/crawlsample/crawlsample/internal/badinput"
)

// IsBadInput reports whether err is a fault in what the user gave, such as a file,
// an expression or a start, and not a run that failed.
func IsBadInput(err error) bool {
	_, ok := errors.AsType[*badinput.Error](err)
	return ok
}
