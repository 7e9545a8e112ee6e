// Puts every tool call to plainview before it runs, and its result afterwards.

import { callOf } from './events.js'
import { TOOL } from './tool.js'
import { warn } from './warn.js'

/** @import { Config } from './config.js' */
/** @import { Conversations } from './conversations.js' */
/** @import { Context, Execution, ResultDecision, ToolDecision, ToolResult } from './types.js' */

/**
 * @param {Context} ctx
 * @param {Conversations} conversations
 * @param {Config} config
 * @param {Set<string | undefined>} served the web_fetch calls whose page plainview read
 */
export function guardTools(ctx, conversations, config, served) {
  /**
   * @param {Execution} exec
   * @returns {Promise<ToolDecision>}
   */
  async function decide(exec) {
    const [session, call] = [exec.agent?.session, callOf(exec)]
    if (call.role === 'fetch' && config.provideWebFetch) call.role = 'gate'
    try {
      const { outcome, reason = '', warning } = await conversations.tell(session, { kind: 'before_tool', ...call }, exec.signal)
      if (warning) warn(ctx, warning)
      if (outcome === 'ask' && config.guardTools) return { kind: 'ask', reason }
      if (outcome !== 'deny') return { kind: 'allow' }
      warn(ctx, reason)
      return { kind: 'deny', reason: `${reason} This call was not run.` }
    } catch (error) {
      // A session that has read nothing untrusted may go on working.
      if (!conversations.isExposed(session)) return { kind: 'allow' }
      return { kind: 'deny', reason: `This call was not run, because it could not be checked: ${error}` }
    }
  }

  ctx.on('tools/pre-execute', async (exec, next) => {
    const own = await decide(exec)
    if (own.kind === 'deny') return own
    const others = await next()
    return own.kind === 'ask' && others.kind !== 'deny' ? own : others
  })
  if (config.guardTools) cleanResults(ctx, conversations, served)
}

/**
 * @param {Context} ctx
 * @param {Conversations} conversations
 * @param {Set<string | undefined>} served
 */
function cleanResults(ctx, conversations, served) {
  // A call that was refused has a result too, which must not pass for the user's yes.
  const ran = new Set()
  ctx.on('tools/execute', (exec, next) => {
    ran.add(exec.callId)
    return next()
  })
  ctx.on('tools/post-execute', async (exec, result, next) => {
    const isOwn = served.delete(exec.callId) || exec.name === TOOL
    const didRun = ran.delete(exec.callId)
    const decision = await next()
    return isOwn || !didRun || decision.kind !== 'accept' ? decision : clean(conversations, exec, result, decision)
  })
}

/**
 * @param {Conversations} conversations
 * @param {Execution} exec
 * @param {ToolResult} result
 * @param {ResultDecision & { kind: 'accept' }} decision what other plugins made of it
 * @returns {Promise<ResultDecision>}
 */
async function clean(conversations, exec, result, { content, value, ...rest }) {
  // A script gets the value, and the model the content.
  const field = value !== undefined || (exec.parent !== undefined && !result.isError) ? 'value' : 'content'
  const [call, given] = [callOf(exec), { content, value }[field]]
  const unchanged = given === undefined ? rest : { ...rest, [field]: given }
  try {
    const answer = await conversations.tell(exec.agent?.session, { kind: 'after_tool', ...call, result: given ?? result[field] }, exec.signal)
    return answer.result === undefined ? unchanged : { ...rest, [field]: answer.result }
  } catch (error) {
    if (!['', 'search', 'fetch'].includes(call.role ?? '')) return unchanged
    return { kind: 'block', feedback: [{ type: 'text', text: `The call ran, but its result could not be scanned, and was withheld: ${error}` }] }
  }
}
