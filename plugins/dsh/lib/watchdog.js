// Has each reply searched for canaries, and gets the alerts to the model.

import { randomUUID } from 'node:crypto'

import { watchEvents } from './events.js'
import { warn } from './warn.js'

/** @import { Conversations } from './conversations.js' */
/** @import { Context, Message, Session } from './types.js' */

/**
 * @param {Context} ctx
 * @param {Conversations} conversations
 */
export function watchReplies(ctx, conversations) {
  /**
   * Alerts that the model has yet to get.
   * @type {WeakMap<Session, Promise<string[]>[]>}
   */
  const undelivered = new WeakMap()

  /**
   * @param {Session} session
   * @param {string} text
   * @returns {Promise<string[]>}
   */
  async function check(session, text) {
    const { outcome, reason = '' } = await conversations.tell(session, { kind: 'reply', text })
    if (outcome !== 'deny') return []
    warn(ctx, reason)
    return [reason]
  }

  /**
   * @param {Session} session
   * @returns {Promise<Message[]>}
   */
  async function takeNotices(session) {
    const waiting = undelivered.get(session) ?? []
    undelivered.delete(session)
    const alerts = (await Promise.all(waiting)).flat()
    return alerts.length === 0 ? [] : [notice(alerts)]
  }

  // The host forbids steering inside this listener, so alerts wait for the hooks below.
  ctx.on('session/event', (session, event) => {
    if (event.type !== 'assistant/message') return
    const alerts = check(session, watchEvents(event)[0]?.text ?? '').catch((error) => {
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
}

/**
 * A notice in the user's role is the one form that reaches the model and
 * survives a restart. An appended system message makes a session unreadable.
 * @param {string[]} alerts
 * @returns {Message}
 */
function notice(alerts) {
  return {
    id: randomUUID(),
    role: 'user',
    content: [{ type: 'text', text: alerts.join('\n') }],
    source: { kind: 'plugin:plainview', form: 'notice', summary: 'INJECTION ALERT: the reply repeated a canary from a web page' },
  }
}
