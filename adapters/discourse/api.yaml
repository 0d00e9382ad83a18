# From UsersController, UserActionsController and TopicsController of Discourse.
adapter: json
profile: {url: "/u/{id}.json?skip_track_visit=true", items: $.user}
id: $.username
fields:
  handle: $.username
  name: $.name
  bio: {path: $.bio_cooked, type: html}
  created: $.created_at
  last_post: $.last_posted_at
  location: {path: $.location, default: ""}
  trust_level: {path: $.trust_level, type: number}

walls:
  - {path: $.profile_hidden, wall: hidden}
  - {path: $.trust_level, is: "0", wall: hidden} # their bios are not shown to visitors
  - {path: $.suspended_till, wall: gone}
  - {path: $.inactive, wall: gone} # only a name is shown
  - {path: $.id, matches: "^-", wall: out_of_scope} # the forum's own bots
wait: $.extras.wait_seconds
total: {url: /about.json, items: "$.about.stats['users_count','user_count']"}

threads:
  of_account:
    url: /user_actions.json?username={id}&filter=4,5 # topics begun, and replies
    items: $.user_actions
    id: $.topic_id
    # Notices, such as that of a topic's closing, and posts that flags have hidden.
    skip: &unwritten [{path: $.post_type, is: "3"}, {path: $.hidden}]
  people:
    url: /t/{id}/posts.json?asc=true
    items: $.post_stream.posts
    id: $.username
    skip: *unwritten
    paging: {style: cursor, param: post_number, next: "$.post_stream.posts[-1].post_number", size: 20, full: true}
paging: {style: offset, size: 30, size_param: limit, full: true}

posts:
  url: /user_actions.json?username={id}&filter=4,5
  items: $.user_actions
  text: {path: $.excerpt, type: html}
  date: $.created_at
  reply: {path: $.action_type, is: "5"}
  skip: *unwritten
  latest: last_post
