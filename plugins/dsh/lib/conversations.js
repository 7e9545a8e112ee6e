// Keeps one conversation of the pipe for each of the host's sessions.

import { watchEvents } from './events.js'

/** @import { Pipe } from './pipe.js' */
/** @import { Results, Session } from './types.js' */

export class Conversations {
  #pipe
  /**
   * Which run of the process knows each session.
   * @type {WeakMap<Session, number>}
   */
  #knownTo = new WeakMap()
  /** @type {WeakSet<Session>} */
  #exposed = new WeakSet()

  /** @param {Pipe} pipe */
  constructor(pipe) {
    this.#pipe = pipe
  }

  /**
   * @template {'read' | 'observe'} Op
   * @param {Session | undefined} session
   * @param {Op} op
   * @param {object} fields
   * @param {AbortSignal} [signal]
   * @returns {Promise<Results[Op]>}
   */
  async request(session, op, fields, signal) {
    if (session) this.#remind(session)
    const result = await this.#pipe.request(op, { conversation: session?.id, ...fields }, signal)
    if (session && 'canary' in result && result.canary) this.#exposed.add(session)
    return result
  }

  /**
   * Tells whether a session was ever given a canary.
   * @param {Session} session
   * @returns {boolean}
   */
  isExposed(session) {
    return this.#exposed.has(session)
  }

  /** @param {Session} session */
  forget(session) {
    if (this.#knownTo.get(session) !== this.#pipe.generation) return
    this.#knownTo.delete(session)
    this.#pipe.request('forget', { conversation: session.id }).catch(() => {}) // a dead process has forgotten
  }

  /**
   * After a restart of the host or of the process, the session's log says which
   * canaries it was given and which URLs its user typed.
   * @param {Session} session
   */
  #remind(session) {
    if (this.#knownTo.get(session) === this.#pipe.generation) return
    this.#knownTo.set(session, this.#pipe.generation)
    const events = (session.events ?? []).flatMap(watchEvents).filter(({ kind }) => kind === 'user' || kind === 'canary')
    if (events.some(({ kind }) => kind === 'canary')) this.#exposed.add(session)
    // The request that follows meets the same failure, and reports it.
    this.#pipe.request('observe', { conversation: session.id, events }).catch(() => {})
  }
}
