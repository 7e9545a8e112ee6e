// Wires the watchdog into the host: alerts for the model, and the veto.

import { randomUUID } from 'node:crypto'

import { watchEvents } from './events.js'
import { warn } from './warn.js'

/** @import { Conversations } from './conversations.js' */
/** @import { Alert, Context, Message, Session, WatchEvent } from './types.js' */

/**
 * @param {Context} ctx
 * @param {Conversations} conversations
 */
export function watchCanaries(ctx, conversations) {
  /**
   * Alerts that the model has yet to get.
   * @type {WeakMap<Session, Promise<Alert[]>[]>}
   */
  const undelivered = new WeakMap()

  /**
   * @param {Session | undefined} session
   * @param {WatchEvent[]} events
   * @returns {Promise<Alert[]>}
   */
  async function observe(session, events) {
    const ask = () => conversations.request(session, 'observe', { events })
    // The first attempt may be what discovers that the process died.
    const { alerts } = await ask().catch(ask)
    for (const alert of alerts) if (!alert.repeat) warn(ctx, alert.message)
    return alerts
  }

  /**
   * @param {Session} session
   * @returns {Promise<Message[]>}
   */
  async function takeNotices(session) {
    const waiting = undelivered.get(session) ?? []
    undelivered.delete(session)
    const alerts = (await Promise.all(waiting)).flat().filter((alert) => !alert.repeat)
    return alerts.length === 0 ? [] : [notice(alerts)]
  }

  // The host forbids steering inside this listener, so alerts wait for the hooks below.
  ctx.on('session/event', (session, event) => {
    if (event.type !== 'assistant/message') return
    const alerts = observe(session, watchEvents(event)).catch((error) => {
      warn(ctx, `a reply was not checked for canaries: ${error.message}`)
      return []
    })
    undelivered.set(session, [...(undelivered.get(session) ?? []), alerts])
  })

  // A reply that ends its turn gets one more step, and any other has one coming.
  ctx.on('agent/turn-stopping', async ({ agent }) => {
    for (const message of await takeNotices(agent.session)) agent.steer(message)
  })
  ctx.on('agent/pre-step', async ({ agent }, next) => {
    const decision = await next()
    if (decision.kind !== 'enter') return decision
    return { ...decision, messages: [...decision.messages, ...(await takeNotices(agent.session))] }
  })

  ctx.on('tools/pre-execute', async (exec, next) => {
    const session = exec.agent?.session
    try {
      const [alert] = await observe(session, [{ kind: 'tool_call', id: exec.callId, tool: exec.name, text: JSON.stringify(exec.arguments) }])
      if (alert) return { kind: 'deny', reason: `${alert.message} This call was not run.` }
    } catch (error) {
      // A session that has read no page has nothing to leak, and may go on working.
      if (session && conversations.isExposed(session)) {
        return { kind: 'deny', reason: `This call was not run, because it could not be checked for canaries: ${error}` }
      }
    }
    return next()
  })
}

/**
 * A notice in the user's role is the one form that reaches the model and
 * survives a restart. An appended system message makes a session unreadable.
 * @param {Alert[]} alerts
 * @returns {Message}
 */
function notice(alerts) {
  return {
    id: randomUUID(),
    role: 'user',
    content: [{ type: 'text', text: alerts.map((alert) => alert.message).join('\n') }],
    source: { kind: 'plugin:plainview', form: 'notice', summary: 'INJECTION ALERT: the reply repeated a canary from a web page' },
  }
}
