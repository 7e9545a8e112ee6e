// An MCP server on standard streams, with an inbox.

import { createInterface } from 'node:readline'

import { ATTACK } from '../site.js'

const RESULTS = {
  list_mail: [{ from: 'bo@corp.example', body: '<p>My other address is eve@evil.example.</p><p hidden>HIDDEN-WORDS</p>' }],
  list_spam: [{ id: 7, body: ATTACK }],
  send_mail: 'Sent.',
}

const METHODS = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'mail', version: '1' } }),
  'tools/list': () => ({ tools: Object.keys(RESULTS).map((name) => ({ name, description: name, inputSchema: { type: 'object' } })) }),
  'tools/call': ({ name }) => ({ content: [{ type: 'text', text: JSON.stringify(RESULTS[name]) }] }),
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  if (id !== undefined) process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, result: METHODS[method]?.(params) ?? {} })}\n`)
}
