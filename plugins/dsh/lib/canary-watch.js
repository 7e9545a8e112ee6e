// The watchdog by itself, for programs that hold the host's session events.
// Every call blocks until one shared `plainview pipe` has answered.

import { randomUUID } from 'node:crypto'

import { watchEvents } from './events.js'
import { requestSync } from './pipe-sync.js'

/** @import { Alert, SessionEvent, WatchEvent } from './types.js' */

/** @returns {string} a fresh canary */
export function makeCanary() {
  return requestSync('new_canary').canary
}

/**
 * Tells whether text carries this canary, plain or encoded.
 * @param {string} text
 * @param {string} canary
 * @returns {boolean}
 */
export function detectCanaryLeak(text, canary) {
  if (!text || !canary) return false
  return text.includes(canary) || requestSync('find_canaries', { text }).canaries.includes(canary)
}

/** Reports canaries in replies and tool calls. It is a tripwire: silence proves nothing. */
export class CanaryWatch {
  #conversation = randomUUID()
  #onLeak

  /** @param {{ onLeak?: (alert: Alert) => void }} [options] */
  constructor({ onLeak } = {}) {
    this.#onLeak = onLeak
  }

  /**
   * @param {SessionEvent} event
   * @returns {Alert[]} the new alerts, which `onLeak` got too
   */
  observeEvent(event) {
    return this.#observe(watchEvents(event))
  }

  /**
   * Reads results first, so that alerts name their fetch whatever the order.
   * @param {Iterable<SessionEvent>} events
   * @returns {Alert[]} the new alerts, which `onLeak` got too
   */
  observeSession(events) {
    const all = [...events].flatMap(watchEvents)
    const teaches = (/** @type {WatchEvent} */ event) => event.kind === 'canary' || event.kind === 'tool_result'
    return this.#observe([...all.filter(teaches), ...all.filter((event) => !teaches(event))])
  }

  /**
   * @param {WatchEvent[]} events
   * @returns {Alert[]}
   */
  #observe(events) {
    // One request for each, since a whole session may be more than a request holds.
    const fresh = events
      .flatMap((event) => requestSync('observe', { conversation: this.#conversation, events: [event] }).alerts)
      .filter((alert) => !alert.repeat)
    for (const alert of fresh) this.#onLeak?.(alert)
    return fresh
  }
}
