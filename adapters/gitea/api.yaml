# From routers/api/v1/user of Gitea and Forgejo.
adapter: json
auth: "Authorization: token {token}"
profile: /users/{ref}
profile_by_id: {url: "/users/search?uid={id}", items: $.data}
ref: $.login

lists:
  followers: {url: "/users/{ref}/followers", count: $.followers_count}
  following: {url: "/users/{ref}/following", count: $.following_count}
paging: {style: page, size: 50, size_param: limit, total: X-Total-Count, random: true}
entries_show: [fields, counts, walls]

fields:
  handle: $.login
  name: $.full_name
  bio: $.description
  created: $.created
  location: {path: $.location, type: text}

walls:
  - {path: $.visibility, is: private, wall: hidden}
  - {path: $.visibility, is: limited, wall: opted_out} # shown to signed-in users only
  - {status: 403, path: $.message, matches: limited to public, wall: hidden} # to a token for public data

posts:
  url: /users/{ref}/activities/feeds?only-performed-by=true
  text: [$.comment.body, $.content]
  date: $.created
  reply: {path: $.op_type, is: [comment_issue, comment_pull]}
  # Other activity has no words of the user's, and a push lists e-mail addresses.
  keep: [{path: $.op_type, is: [create_issue, create_pull_request, comment_issue, comment_pull]}]
  skip: [{path: $.is_private}, {path: $.repo.private}, {path: $.repo.internal}, {path: $.repo.owner.visibility, is: [limited, private]}]

index:
  url: /users/search # both sort by name, which unlike the date of sign-up has no ties
  items: $.data
  full: true
  covers: every public user of the server, isolated ones too, but no organizations
