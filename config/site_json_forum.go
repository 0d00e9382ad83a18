package config

// JSONThreads says how accounts are linked through the threads in which they write.
type JSONThreads struct {
	// OfAccount names the threads of an account, and People the accounts in a thread.
	OfAccount JSONLinks `yaml:"of_account"`
	People    JSONLinks `yaml:"people"`
	// Opener is the thread's own record, where People lacks who began it.
	Opener JSONLinks `yaml:"opener"`
}

// JSONLinks is a list of items, such as comments, that each name a thread or an account.
type JSONLinks struct {
	URL    string      `yaml:"url"`
	Method string      `yaml:"method"`
	Body   JSONBody    `yaml:"body"`
	Items  string      `yaml:"items"`
	Paging *JSONPaging `yaml:"paging"`
	// ID is where an item names it. With Matches, it is the part in parentheses.
	ID JSONField `yaml:"id"`
	// An item counts if it passes all tests of Keep and none of Skip.
	Keep []JSONTest `yaml:"keep"`
	Skip []JSONTest `yaml:"skip"`
}

// Endpoint gives the keys that say what to ask, and where the items are.
func (l JSONLinks) Endpoint() JSONEndpoint {
	return JSONEndpoint{URL: l.URL, Method: l.Method, Body: l.Body, Items: l.Items}
}

// Endpoint gives the keys that say what to ask, and where the items are.
func (p JSONPosts) Endpoint() JSONEndpoint {
	return JSONEndpoint{URL: p.URL, Method: p.Method, Body: p.Body, Items: p.Items}
}

// JSONPostIndex reads all the site's posts. Its Count must be of just the posts that it returns.
type JSONPostIndex struct {
	JSONPosts `yaml:",inline"`
	// Author is the path of the id of a post's author.
	Author string `yaml:"author"`
	// Last finds the highest id of a post, where the URL is that of one post by its {id}.
	Last JSONEndpoint `yaml:"last"`
	// Covers says who is in the index.
	Covers string `yaml:"covers"`
}
