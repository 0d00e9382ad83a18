package poll

import (
	"encoding/json"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/question"
)

// Account is one sample.
type Account struct {
	ID     string
	Degree int
	// Weight makes the sample stand for the population. Its mean is 1, and it
	// differs between accounts only with [Options.Power] or [Options.Stratify].
	Weight float64
	// Fields holds the site's fields and then the classifier's.
	Fields adapters.Fields
	// Posts is nil where posts were not read.
	Posts []adapters.Post
}

// MarshalJSON writes one flat object: id, degree, weight, the fields and posts.
func (a Account) MarshalJSON() ([]byte, error) {
	object := question.Account{ID: a.ID, Degree: a.Degree, Fields: a.Fields, Posts: a.Posts}.Object()
	object["weight"] = a.Weight
	return json.Marshal(object)
}
