package poll

// Classified describes the use of a classifier.
type Classified struct {
	// Accounts have an answer behind this result; Calls were made by this run.
	Accounts int      `json:"accounts"`
	Calls    int      `json:"calls"`
	Fields   []string `json:"fields"`
}

// Labelled describes the use of a sheet of labels.
type Labelled struct {
	// Rows have at least one label, and Blank have none.
	Rows   int      `json:"rows"`
	Blank  int      `json:"blank"`
	Fields []string `json:"fields"`
	// Pages were read about the labelled accounts, on top of the budgets.
	Pages int `json:"pages"`
	// Corrected is set when the labels corrected a classifier's answers.
	Corrected bool `json:"corrected"`
}
