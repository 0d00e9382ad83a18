// Reads a server with Octokit, holds each reply against GitHub's published
// schemas, and prints what it found. The GraphQL requests to try are on stdin.
import assert from 'node:assert'
import { readFileSync } from 'node:fs'
import { schema, validate } from '@octokit/graphql-schema'
import { Octokit } from '@octokit/rest'
import Ajv from 'ajv'
import { buildClientSchema, graphql } from 'graphql'

const [baseUrl, auth] = process.argv.slice(2)
const octokit = new Octokit({ baseUrl, auth })
const { components } = JSON.parse(readFileSync('node_modules/@octokit/openapi/generated/api.github.com.json'), (key, value) =>
  // OpenAPI allows nullable without a type, and JSON Schema does not.
  value?.nullable && !value.type ? { ...value, nullable: undefined } : value,
)
// The schema asks that a payload fit exactly one kind of event, yet every payload fits two.
components.schemas.event.properties.payload = { $ref: '#/components/schemas/commit-comment-event' }
const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema({ components }, 'api')

function fitting(name, values) {
  const fits = ajv.getSchema(`api#/components/schemas/${name}`)
  values.forEach((value) => assert(fits(value), `${name}: ${ajv.errorsText(fits.errors)}`))
  return values.length
}

const { users, activity } = octokit.rest
const found = [
  fitting('public-user', [(await users.getByUsername({ username: 'user0' })).data, (await users.getById({ account_id: 3 })).data]),
  fitting('simple-user', await octokit.paginate(users.listFollowersForUser, { username: 'user0' })),
  fitting('simple-user', (await users.list({ since: 250 })).data),
  fitting('event', await octokit.paginate(activity.listPublicEventsForUser, { username: 'user1' })),
]

for (const { query, variables } of JSON.parse(readFileSync(0))) {
  assert.deepEqual(validate(query), [])
  // Executing the query over the reply checks that it has every field, of the right type.
  const rootValue = await octokit.graphql(query, variables)
  const fieldResolver = (source, _arguments, _context, { path }) => source[path.key] // by alias
  const { data, errors } = await graphql({ schema: buildClientSchema(schema.json), source: query, variableValues: variables, rootValue, fieldResolver })
  assert.ifError(errors?.[0])
  found.push(data.user?.followers.nodes.length ?? Object.keys(data).length)
}
console.log(...found)
