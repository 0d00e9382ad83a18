# From version 3 of the API, in Lemmy 0.19.20.
adapter: json
profile: {url: "/api/v3/user?username={ref}&limit=1", items: $.person_view}
profile_by_id: {url: "/api/v3/user?person_id={id}&limit=1", items: $.person_view}
id: $.person.id
ref: $.person.name
fields:
  handle: $.person.name
  name: $.person.display_name
  bio: $.person.bio
  created: $.person.published
  bot: $.person.bot_account
  local: {path: $.person.local, type: bool}
  address: {path: $.person.actor_id, type: text}
  post_count: $.counts.comment_count

walls:
  - {path: $.person.banned, wall: gone}
  - {path: $.person.deleted, wall: gone}
  - {path: $.person.bio, matches: '(?i)#no(bots?|index)\b', wall: opted_out}
  - {status: 400, path: $.error, is: [couldnt_find_person, couldnt_find_post, couldnt_find_comment], wall: gone}
too_fast: [{status: 400, path: $.error, is: rate_limit_error}]

threads:
  of_account:
    url: /api/v3/user?person_id={id}&sort=New
    items: $['posts','comments']
    id: $.post.id
    # An account's comments are listed even where a visitor cannot read their post or its comments.
    skip: &withdrawn [{path: "$['comment','post','community']['deleted','removed','hidden']"}]
  opener: {url: "/api/v3/post?id={id}", items: $.post_view, id: $.post.creator_id}
  people:
    url: /api/v3/comment/list?post_id={id}&type_=All&sort=Old
    items: $.comments
    id: $.comment.creator_id
    skip: *withdrawn
paging: {style: page, size: 50, size_param: limit, full: true, most: 100}

posts:
  url: /api/v3/user?person_id={id}&sort=New
  items: $.comments
  text: &text $.comment.content
  date: &date $.comment.published
  reply: &reply {path: $.comment.path, matches: '^0\.\d+\.'}
  skip: &uncounted [{path: $.comment.deleted}, {path: $.comment.removed}]
  count: post_count

post_index:
  url: /api/v3/comment?id={id}
  items: $.comment_view
  last: {url: "/api/v3/comment/list?type_=All&sort=New&limit=50", items: "$.comments[*].comment.id"}
  author: $.comment.creator_id
  count: post_count
  text: *text
  date: *date
  reply: *reply
  skip: *uncounted
  covers: everybody who has commented, but not those who only read or only share links
