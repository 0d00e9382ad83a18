package config

// JSON holds the keys of the json adapter. Paths are JSONPath (RFC 9535). URLs
// are appended to the base URL, and may hold {id} and {ref}.
type JSON struct {
	// Profile is where one account is read.
	Profile JSONEndpoint `yaml:"profile"`
	// ID is the path of an account's id. The default is $.id.
	ID string `yaml:"id"`
	// Ref is the path of the name that URLs take as {ref}, on a site whose URLs
	// do not take the id. Ids then begin with "id:", and ProfileByID reads them.
	Ref         string       `yaml:"ref"`
	ProfileByID JSONEndpoint `yaml:"profile_by_id"`

	Fields map[string]JSONField `yaml:"fields"`
	// Walls say which accounts and replies are closed, besides 404 and 410.
	Walls []JSONWall `yaml:"walls"`

	// Lists are one list of neighbors, or two that are each other's inverse.
	Lists map[string]JSONEndpoint `yaml:"lists"`
	// Threads link the accounts of a site that has no Lists.
	Threads *JSONThreads `yaml:"threads"`
	// Mutual says that every link in a site's only list is returned.
	Mutual bool `yaml:"mutual"`
	// EntriesShow holds any of fields, counts and walls: what a list's entries
	// show as truly as their own profiles would.
	EntriesShow List `yaml:"entries_show"`
	// Paging holds for the lists, the posts and the index, unless they have their own.
	Paging *JSONPaging `yaml:"paging"`

	Lookup *JSONLookup `yaml:"lookup"`
	Posts  *JSONPosts  `yaml:"posts"`
	Index  *JSONIndex  `yaml:"index"`
	// PostIndex stands in for an Index of accounts.
	PostIndex *JSONPostIndex `yaml:"post_index"`
	// Total is where the site says how many accounts it has.
	Total *JSONEndpoint `yaml:"total"`

	// Auth is the header that carries the token. The default is
	// "Authorization: Bearer {token}".
	Auth        string            `yaml:"auth"`
	Headers     map[string]string `yaml:"headers"`
	RateHeaders JSONRateHeaders   `yaml:"rate_headers"`
	// Wait is the path of the seconds for which a reply asks to be left alone.
	Wait string `yaml:"wait"`
	// TooFast says which replies mean what status 429 does.
	TooFast []JSONReplyTest `yaml:"too_fast"`
}

// JSONEndpoint is a profile or a list. In a site file it is a URL alone, or a
// mapping with these keys.
type JSONEndpoint struct {
	URL string `yaml:"url"`
	// Method is GET or POST. A Body makes it POST.
	Method string   `yaml:"method"`
	Body   JSONBody `yaml:"body"`
	// Items is the path of the list in the reply, or of the account in a
	// profile's reply. The default is the whole reply.
	Items string `yaml:"items"`
	// Count is the path of a list's length in an account.
	Count  string      `yaml:"count"`
	Paging *JSONPaging `yaml:"paging"`
}

// UnmarshalYAML takes either form.
func (e *JSONEndpoint) UnmarshalYAML(decode func(any) error) error {
	if decode(&e.URL) == nil {
		return nil
	}
	type mapping JSONEndpoint
	return decode((*mapping)(e))
}

// JSONPaging says how a list goes on. In a site file it is a style alone, or a
// mapping with these keys.
type JSONPaging struct {
	// Style is none, cursor, link, url, page or offset.
	Style string `yaml:"style"`
	// Param is the query parameter that takes the cursor, page or offset. The
	// default is the style's name.
	Param string `yaml:"param"`
	// Next is the path of the next cursor or URL.
	Next string `yaml:"next"`
	// More is the path of a flag that is false on the last page.
	More string `yaml:"more"`
	// Total is the path, or the name of the header, of the list's length.
	Total string `yaml:"total"`
	// First is the number of the first page. The default is 1.
	First *int `yaml:"first"`
	// Size is the most entries on a page, and SizeParam the parameter that asks for it.
	Size      int    `yaml:"size"`
	SizeParam string `yaml:"size_param"`
	// Random says that every page but the last has Size entries, so that any page
	// can be asked for.
	Random bool `yaml:"random"`
	// Full says that only the last page has fewer than Size entries.
	Full bool `yaml:"full"`
	// Most is the number of pages after which the site gives no more.
	Most int `yaml:"most"`
}

// UnmarshalYAML takes either form.
func (p *JSONPaging) UnmarshalYAML(decode func(any) error) error {
	if decode(&p.Style) == nil {
		return nil
	}
	type mapping JSONPaging
	return decode((*mapping)(p))
}

// JSONTest holds when a value at the path is among Is or fits Matches. With
// neither, it holds for any value but null, false, 0 and an empty one.
type JSONTest struct {
	// Path may be several, of which the first that finds a value counts.
	Path    List   `yaml:"path"`
	Is      List   `yaml:"is"`
	Matches string `yaml:"matches"`
}

// JSONField says where an account shows a field. In a site file it is a path
// alone, or a mapping with these keys. With Is or Matches it is a bool.
type JSONField struct {
	JSONTest `yaml:",inline"`
	// Type is text, html, number, length, bool, time or list. The default is the usual
	// type of a common field, else that of Default, else each value's own in the JSON.
	Type string `yaml:"type"`
	// Default stands in for a value that is absent or null.
	Default *string `yaml:"default"`
	// ProfileOnly marks a field that list entries lack.
	ProfileOnly bool `yaml:"profile_only"`
}

// UnmarshalYAML takes either form.
func (f *JSONField) UnmarshalYAML(decode func(any) error) error {
	if decode(&f.Path) == nil {
		return nil
	}
	type mapping JSONField
	return decode((*mapping)(f))
}

// JSONWall closes the accounts that pass its test or, with a Status, those
// whose reply has that status and passes it.
type JSONWall struct {
	JSONTest `yaml:",inline"`
	Status   int `yaml:"status"`
	// Wall is gone, hidden, opted_out or out_of_scope.
	Wall string `yaml:"wall"`
}

// JSONLookup reads several profiles at once. The ids replace {ids} in the URL,
// joined by commas, or are each given as Param.
type JSONLookup struct {
	URL    string   `yaml:"url"`
	Method string   `yaml:"method"`
	Body   JSONBody `yaml:"body"`
	Items  string   `yaml:"items"`
	Param  string   `yaml:"param"`
	Size   int      `yaml:"size"`
}

// JSONPosts reads an account's posts, newest first.
type JSONPosts struct {
	URL    string      `yaml:"url"`
	Method string      `yaml:"method"`
	Body   JSONBody    `yaml:"body"`
	Items  string      `yaml:"items"`
	Paging *JSONPaging `yaml:"paging"`
	Text   JSONField   `yaml:"text"`
	Date   JSONField   `yaml:"date"`
	// Received is when the site got the post, where Date is the author's claim.
	Received JSONField `yaml:"received"`
	Lang     JSONField `yaml:"lang"`
	Reply    JSONField `yaml:"reply"`
	// An item is a post if it passes all tests of Keep and none of Skip.
	Keep []JSONTest `yaml:"keep"`
	Skip []JSONTest `yaml:"skip"`
	// Count and Latest name the account's fields that hold the number of its posts
	// and the date of its last. A feed that they show to be empty is not read.
	Count  string `yaml:"count"`
	Latest string `yaml:"latest"`
}

// JSONIndex reads the site's list of all accounts.
type JSONIndex struct {
	URL    string      `yaml:"url"`
	Method string      `yaml:"method"`
	Body   JSONBody    `yaml:"body"`
	Items  string      `yaml:"items"`
	Paging *JSONPaging `yaml:"paging"`
	// Full says that the entries are whole profiles.
	Full bool `yaml:"full"`
	// Numeric says that ids count up from 1, and that the offset is the id after
	// which a page begins.
	Numeric bool `yaml:"numeric"`
	// Members names the field that is true for just the accounts in the index,
	// where that holds only some.
	Members string `yaml:"members"`
	// Covers says who is in the index.
	Covers string `yaml:"covers"`
}

// JSONRateHeaders names rate-limit headers beyond the usual ones.
type JSONRateHeaders struct {
	Limit     string `yaml:"limit"`
	Remaining string `yaml:"remaining"`
	Reset     string `yaml:"reset"`
}
