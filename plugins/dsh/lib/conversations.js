// Tells `plainview pipe` what happens in each of the host's sessions. It keeps
// their state on disk, so neither its restart nor the host's loses any.

import { randomUUID } from 'node:crypto'

import { historyOf } from './events.js'

/** @import { Pipe } from './pipe.js' */
/** @import { Results, Session, Step } from './types.js' */

export class Conversations {
  #pipe
  #settings
  /** For calls that belong to no session. */
  #nobody = randomUUID()
  /**
   * The conversation of each live session. A subagent shares its parent's.
   * @type {Map<string, string>}
   */
  #names = new Map()
  /** @type {Map<string, Promise<unknown>>} */
  #started = new Map()
  /** @type {Set<string>} */
  #exposed = new Set()

  /**
   * @param {Pipe} pipe
   * @param {{ options: object, watchdog: boolean }} settings
   */
  constructor(pipe, settings) {
    this.#pipe = pipe
    this.#settings = settings
  }

  /**
   * @param {Session | undefined} session
   * @param {Step} step
   * @param {AbortSignal} [signal]
   * @returns {Promise<Results['hook']>}
   */
  async tell(session, step, signal) {
    const conversation = this.#nameOf(session)
    const { options, watchdog } = this.#settings
    const send = async () => {
      if (session) await this.#start(session, conversation)
      return this.#pipe.request('hook', { conversation, options, step: { ...step, no_watchdog: !watchdog } }, signal)
    }
    // The first attempt may be what discovers that the process died.
    const answer = await send().catch(send)
    if (answer.result !== undefined) this.#exposed.add(conversation)
    return answer
  }

  /**
   * @param {Session | undefined} session
   * @param {object} fields
   * @param {AbortSignal} [signal]
   * @returns {Promise<Results['read']>}
   */
  async read(session, fields, signal) {
    const conversation = this.#nameOf(session)
    const result = await this.#pipe.request('read', { conversation, options: this.#settings.options, ...fields }, signal)
    if (result.canary) this.#exposed.add(conversation)
    return result
  }

  /**
   * Tells whether a session is known to have read untrusted text.
   * @param {Session | undefined} session
   * @returns {boolean}
   */
  isExposed(session) {
    return this.#exposed.has(this.#nameOf(session))
  }

  /** @param {Session} session */
  forget(session) {
    this.#names.delete(session.id)
    this.#exposed.delete(session.id)
    if (this.#started.delete(session.id)) this.#pipe.request('forget', { conversation: session.id }).catch(() => {}) // a dead process has forgotten
  }

  /**
   * @param {Session | undefined} session
   * @returns {string}
   */
  #nameOf(session) {
    if (!session) return this.#nobody
    const { origin, parentSession } = session.header ?? {}
    const name = origin === 'subagent' && parentSession ? (this.#names.get(parentSession) ?? parentSession) : session.id
    this.#names.set(session.id, name)
    return name
  }

  /**
   * A session with no stored state takes over its parent's, or else is read from its log.
   * @param {Session} session
   * @param {string} conversation
   * @returns {Promise<unknown>}
   */
  async #start(session, conversation) {
    if (conversation !== session.id) return
    let started = this.#started.get(conversation)
    if (!started) {
      const history = historyOf(session)
      if (history.some(({ kind, role }) => kind === 'canary' || role === '' || role === 'search')) this.#exposed.add(conversation)
      started = this.#pipe.request('hook', { conversation, step: { kind: 'start', parent: session.header?.parentSession, history } })
      this.#started.set(conversation, started)
      started.catch(() => this.#started.delete(conversation))
    }
    return started
  }
}
