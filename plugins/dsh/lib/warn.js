/** @import { Context } from './types.js' */

/**
 * Tells the operator. The host's own profiles print nothing of its log, so
 * the text goes to standard error too.
 * @param {Context} ctx
 * @param {string} text
 */
export function warn(ctx, text) {
  ctx.logger.warn('%s', text)
  console.warn('plainview: %s', text)
}
