# From the README of HackerNews/API, and for posts the source of algolia/hn-search.
adapter: json
profile: /v0/user/{id}.json
fields:
  handle: $.id
  bio: {path: $.about, type: html}
  created: $.created
  karma: {path: $.karma, type: number}
  post_count: {path: $.submitted, type: length}

post_index:
  url: /v0/item/{id}.json
  last: /v0/maxitem.json
  author: $.by
  count: post_count
  text: {path: [$.title, $.text], type: html, default: ""}
  date: $.time
  reply: $.parent
  skip: [{path: $.deleted}, {path: $.type, is: pollopt}]
  covers: everybody with a story or a comment; one who has deleted some counts a little less

posts:
  url: /api/v1/search_by_date?tags=author_{id}
  items: $.hits
  paging: {style: page, first: 0, size: 100, size_param: hitsPerPage, full: true}
  text: {path: [$.comment_text, $.title], type: html}
  date: $.created_at_i
  reply: $.parent_id
  skip: [{path: $._tags, is: pollopt}]
  count: post_count
