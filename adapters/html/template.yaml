# A web site or forum, read as HTML. Try it with: crawlsample check FILE
adapter: html
base_url: https://social.example
start: [/012.html]

# Who is crawling: it goes into the User-Agent, so that the site can reach you.
contact: you@example.org
# Requests per period. The site's robots.txt and headers can only lower it.
rate: 2/s

# CSS selector of a page's neighbors. Without it, every link within the site.
links: ul.friends a
# The link to the same list's next page.
next: a[rel=next]

# The fields that questions can use, besides id, degree and title.
# A selector that begins with # needs quotes.
fields:
  opinion: .vote
  # joined: {selector: .joined, attr: title, type: time}   # text, number, bool, time or list

# A forum: which pages are accounts, where their friends are listed (or two
# addresses, for followers and following), and where the member index begins.
# profile: /u/{id}
# lists: ["/u/{id}/friends"]
# directory: /members          # or /members?page={page}, of which only some pages are then read
# directory_links: table.members a
# directory_next: a.next

# Where members have no friends, link them through threads. lists and links then
# say where an account's posts name their threads.
# threads: {url: "/topic/{id}", people: article a.author, next: a.next}

# An account's posts, newest first. Without url, they are on its own page.
# posts: {url: "/u/{id}/posts", items: article, text: .body, date: time, next: a.older}

# Behind a login: the variable that holds your cookie, as name=value, and
# something that only a logged-in reader sees.
# cookie_env: FORUM_COOKIE
# logged_in: a.logout

# max_list: 5000     # the longest list worth paging through
# max_in_flight: 32  # requests at once
# timeout: 30s       # for one request
