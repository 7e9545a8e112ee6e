// Translates the host's session events into the watchdog's.

/** @import { Message, SessionEvent, WatchEvent } from './types.js' */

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
