package config

// HTML holds the keys of the html adapter. Selectors are CSS.
type HTML struct {
	// Links selects a page's neighbors. The default is every link within the site.
	Links string `yaml:"links"`
	// Next selects the link to the same list's next page.
	Next string `yaml:"next"`
	// Fields maps each field's name to its selector.
	Fields map[string]HTMLField `yaml:"fields"`
	Posts  *HTMLPosts           `yaml:"posts"`

	// Profile is the pattern of the URLs that are accounts, such as /u/{id}.
	Profile string `yaml:"profile"`
	// Lists are the URL templates of an account's lists, such as /u/{id}/friends.
	Lists List `yaml:"lists"`
	// Threads link the accounts of a forum. Lists, Links and Next are then about an account's threads.
	Threads *HTMLThreads `yaml:"threads"`
	// Directory is the first page of the member index, or any page with {page} for its number.
	Directory string `yaml:"directory"`
	// DirectoryLinks and DirectoryNext are Links and Next for the member index.
	DirectoryLinks string `yaml:"directory_links"`
	DirectoryNext  string `yaml:"directory_next"`
	// DirectoryMembers names the field that is true for just the accounts in the
	// member index, where that holds only some.
	DirectoryMembers string `yaml:"directory_members"`

	// CookieEnv names the environment variable that holds a login cookie.
	CookieEnv string `yaml:"cookie_env"`
	// LoggedIn selects something that only a logged-in reader sees.
	LoggedIn string `yaml:"logged_in"`
}

// HTMLThreads says which pages are threads, and who has written in one.
type HTMLThreads struct {
	// URL is the pattern of a thread's first page, such as /topic/{id}.
	URL string `yaml:"url"`
	// People selects the links to its authors, and Next the link to its next page.
	People string `yaml:"people"`
	Next   string `yaml:"next"`
}

// HTMLPosts says where an account's posts stand, newest first.
type HTMLPosts struct {
	// URL is a template such as /u/{id}/posts. The default is the account's own page.
	URL string `yaml:"url"`
	// Items selects each post, and Next the link to older ones.
	Items string `yaml:"items"`
	Next  string `yaml:"next"`
	// These are looked for within a post.
	Text  HTMLField `yaml:"text"`
	Date  HTMLField `yaml:"date"`
	Lang  HTMLField `yaml:"lang"`
	Reply HTMLField `yaml:"reply"`
}

// HTMLField says where a page shows a field. In a site file it is a selector
// alone, or a mapping with these keys.
type HTMLField struct {
	Selector string `yaml:"selector"`
	// Attr names the attribute to read in place of the element's text.
	Attr string `yaml:"attr"`
	// Type is text, number, bool, time or list. The default is text, or a number
	// where the text is one.
	Type string `yaml:"type"`
}

// UnmarshalYAML takes either form. The callback, unlike a node, keeps the
// decoder's refusal of unknown keys.
func (f *HTMLField) UnmarshalYAML(decode func(any) error) error {
	if decode(&f.Selector) == nil {
		return nil
	}
	type mapping HTMLField
	return decode((*mapping)(f))
}
