// The opencode plugin. `plainview setup opencode` writes this file, and replaces it when it is run again.
// It decides nothing itself: each event goes to `plainview hook opencode`.

import { execFile } from 'node:child_process'

const PROGRAM = "plainview"

const TIMEOUT_MS = 60_000

/**
 * @typedef {{ refusal?: string, result?: unknown, warning?: string }} Answer
 * @typedef {{ tool: string, sessionID: string, callID: string, args?: unknown }} Call
 * @typedef {{ type: string, text?: string, synthetic?: boolean }} Part
 * @typedef {Call & { state?: { status: string, error: string } }} ToolPart
 * @typedef {{ mcp?: Record<string, unknown>, permission?: string | Record<string, unknown> }} Config
 * @typedef {{
 *   tui: { showToast(options: object): Promise<unknown> },
 *   session: { get(options: object): Promise<{ data?: { parentID?: string } }> },
 * }} Client
 */

/**
 * A failure rejects, which stops the tool call that it was for.
 * @param {object} event
 * @returns {Promise<Answer>}
 */
async function hook(event) {
  /** @type {string} */
  const output = await new Promise((resolve, reject) => {
    const options = { timeout: TIMEOUT_MS, maxBuffer: Infinity, windowsHide: true }
    const child = execFile(PROGRAM, ['hook', 'opencode'], options, (error, stdout, stderr) => {
      if (error) reject(new Error(`plainview could not check this: ${stderr.trim() || error.message}`))
      else resolve(stdout)
    })
    child.stdin?.on('error', () => {}) // the exit status tells of it
    child.stdin?.end(JSON.stringify(event))
  })
  return output ? JSON.parse(output) : {}
}

/** @param {{ client: Client, directory: string }} host */
export const Plainview = async ({ client, directory }) => {
  /** @type {Map<string, string>} */
  const roots = new Map()
  /** @type {Map<string, string>} what the model may read of each call's error */
  const errors = new Map()

  /**
   * A subagent has a session of its own, but belongs to the user's conversation.
   * @param {string} id
   * @returns {Promise<string>}
   */
  async function rootOf(id) {
    const known = roots.get(id)
    if (known) return known
    const parent = (await client.session.get({ path: { id } })).data?.parentID
    const root = parent ? await rootOf(parent) : id
    roots.set(id, root)
    return root
  }

  /**
   * @param {string} event
   * @param {string} session
   * @param {object} fields
   */
  async function send(event, session, fields) {
    const answer = await hook({ event, session: await rootOf(session), directory, ...fields })
    const message = answer.warning ?? answer.refusal
    // `opencode run` has no screen to show it on.
    if (message) client.tui.showToast({ body: { title: 'plainview', message, variant: 'warning' } }).catch(() => {})
    return answer
  }

  return {
    /** @param {Config} config */
    async config(config) {
      config.mcp = { plainview: { type: 'local', command: [PROGRAM, 'mcp'] }, ...config.mcp }
      /** @type {Record<string, unknown>} */
      const rules = typeof config.permission === 'string' ? { '*': config.permission } : { ...config.permission }
      delete rules.webfetch // the last rule that matches wins
      config.permission = { ...rules, webfetch: 'deny' }
    },

    /**
     * @param {{ sessionID: string }} input
     * @param {{ parts: Part[] }} output
     */
    async 'chat.message'({ sessionID }, { parts }) {
      if ((await rootOf(sessionID)) !== sessionID) return // a model wrote this prompt
      const typed = parts.filter((part) => part.type === 'text' && !part.synthetic)
      await send('prompt', sessionID, { text: typed.map((part) => part.text).join('\n') })
    },

    /**
     * @param {Call} call
     * @param {{ args: unknown }} output
     */
    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      const { refusal } = await send('before', sessionID, { tool, id: callID, args })
      if (!refusal) return
      errors.set(sessionID + callID, refusal)
      throw new Error(refusal)
    },

    /**
     * The model reads `content` of an MCP tool's result, and `output` of a built-in's.
     * @param {Call} call
     * @param {{ content?: unknown, output?: unknown }} output
     */
    async 'tool.execute.after'({ tool, sessionID, callID, args }, output) {
      const field = output.content ? 'content' : 'output'
      const { refusal, result } = await send('after', sessionID, { tool, id: callID, args, result: output[field] })
      if (refusal) throw new Error(refusal)
      if (result !== undefined) output[field] = result
    },

    /**
     * A tool that fails skips the hook above, so its error is cleaned on the way to the model.
     * @param {unknown} _
     * @param {{ messages: { parts: ToolPart[] }[] }} output
     */
    async 'experimental.chat.messages.transform'(_, { messages }) {
      for (const { tool, sessionID, callID, state } of messages.flatMap((message) => message.parts)) {
        if (state?.status !== 'error') continue
        // Without the call's id and arguments, so that a call which was refused does not count as allowed.
        const cleaned = errors.get(sessionID + callID) ?? (await send('after', sessionID, { tool, result: state.error })).result
        state.error = String(cleaned ?? state.error)
        errors.set(sessionID + callID, state.error)
      }
    },

    /**
     * @param {{ sessionID: string }} input
     * @param {{ text: string }} output
     */
    async 'experimental.text.complete'({ sessionID }, { text }) {
      await send('reply', sessionID, { text })
    },
  }
}
