# From GitHub's OpenAPI description.
adapter: json
headers: {Accept: application/vnd.github+json, X-GitHub-Api-Version: "2022-11-28"}
profile: /users/{ref}
profile_by_id: /user/{id}
ref: $.login

lists:
  followers: {url: "/users/{ref}/followers", count: $.followers}
  following: {url: "/users/{ref}/following", count: $.following}
paging: {style: page, size: 100, size_param: per_page, random: true}

fields:
  handle: $.login
  name: $.name
  bio: $.bio
  created: $.created_at
  company: {path: $.company, default: ""}
  location: {path: $.location, default: ""}
  hireable: {path: $.hireable, type: bool, default: "false"}

walls:
  - {path: $.type, is: [Organization, Bot, Mannequin], wall: out_of_scope}

posts:
  url: /users/{ref}/events/public
  paging: {style: link, size: 100, size_param: per_page}
  text: [$.payload.comment.body, $.payload.issue.title, $.payload.pull_request.title]
  date: $.created_at
  reply: $.payload.comment
  keep:
    - {path: $.type, is: [IssuesEvent, PullRequestEvent, IssueCommentEvent, PullRequestReviewCommentEvent, CommitCommentEvent]}
    - {path: $.payload.action, is: [opened, created]}

index:
  url: /users
  paging: {style: offset, param: since, size: 100, size_param: per_page}
  numeric: true
  covers: every user, isolated ones too
