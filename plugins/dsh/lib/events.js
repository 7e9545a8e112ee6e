// Translates the host's session events and tool calls into plainview's.

/** @import { Execution, Message, Role, Session, SessionEvent, Step, WatchEvent } from './types.js' */

/**
 * The text blocks of a message. A model's reasoning is left out: it may well
 * quote a canary while deciding not to repeat it.
 * @param {Message['content']} content
 * @returns {string}
 */
export function textOf(content = []) {
  if (typeof content === 'string') return content
  return content.map((block) => (block.type === 'text' ? block.text : textOf(block.content))).join('')
}

/**
 * @param {SessionEvent} event
 * @returns {WatchEvent[]}
 */
export function watchEvents({ type, data = {} }) {
  const message = data.message ?? data
  switch (type) {
    case 'user/message':
      // Plugins and subagents write in the user's role too.
      return message.source?.kind === 'user' ? [{ kind: 'user', text: textOf(message.content) }] : []
    case 'assistant/message':
      return [{ kind: 'reply', id: message.id, text: textOf(message.content) }]
    case 'tool/call':
      return [{ kind: 'tool_call', id: data.callId, tool: data.name, text: data.arguments ?? '' }]
    case 'tool/result':
      // Any tool may relay a forged fence, so only our own metadata names a source.
      if (typeof data.meta?.canary === 'string' && typeof data.meta.url === 'string') {
        return [{ kind: 'canary', text: data.meta.canary, source: data.meta.url }]
      }
      return [{ kind: 'tool_result', tool: 'unknown', text: textOf(message.content) }]
    default:
      return []
  }
}

/** @type {Record<string, Role>} */
const ROLES = {
  bash: 'shell',
  pwsh: 'powershell',
  read: 'read',
  read_image: 'read',
  glob: 'read',
  grep: 'read',
  write: 'write',
  edit: 'write',
  str_replace_editor: 'write',
  web_search: 'search',
  web_fetch: 'fetch',
  web_fetch_safe: 'gate',
  // The calls of a script or a subagent are checked one by one.
  run_code: 'planning',
  subagent: 'planning',
  skill: 'planning',
  todo_write: 'planning',
  ask_user_question: 'planning',
  exit_plan_mode: 'planning',
  job_list: 'planning',
  job_output: 'planning',
  get_goal: 'planning',
}

/** The host's other tools. One that is not listed is judged like an MCP tool. */
const HOST_TOOL = /^(cordis_.*|subagent.*|job_.*|.*_goal|.*_agents?|send_message|report|workflow|ralph)$/

/**
 * @param {Pick<Execution, 'callId' | 'name' | 'arguments' | 'agent'>} exec
 * @returns {Omit<Step, 'kind'>}
 */
export function callOf({ callId, name, arguments: args, agent }) {
  const other = !name.startsWith('mcp__') && HOST_TOOL.test(name) ? 'host' : ''
  return { id: callId, tool: name, role: Object.hasOwn(ROLES, name) ? ROLES[name] : other, arguments: args, dir: agent?.session.header?.cwd }
}

/**
 * What a session's log says of its user and its results.
 * @param {Session} session
 * @returns {Step[]}
 */
export function historyOf(session) {
  /** @type {Map<string | undefined, Omit<Step, 'kind'>>} */
  const calls = new Map()
  return (session.snapshotEvents?.() ?? session.events ?? []).flatMap((event) => {
    const { callId = '', name = '', arguments: args = '', message } = event.data ?? {}
    if (event.type === 'tool/call') calls.set(callId, callOf({ callId, name, arguments: parseOrKeep(args) }))
    /** @type {Step[]} */
    const steps = []
    for (const { kind, text, source } of watchEvents(event)) {
      if (kind === 'user') steps.push({ kind: 'prompt', text })
      if (kind === 'canary') steps.push({ kind, text, source })
    }
    if (event.type === 'tool/result') steps.push({ kind: 'after_tool', ...calls.get(message?.source?.callId), result: textOf(message?.content) })
    return steps
  })
}

/**
 * @param {string} text
 * @returns {unknown}
 */
function parseOrKeep(text) {
  try {
    return JSON.parse(text)
  } catch {
    return text // the model's mistake, which the host refused
  }
}
