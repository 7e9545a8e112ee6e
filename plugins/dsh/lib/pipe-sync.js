// Blocking requests, for the exports that callers use without `await`. A worker
// thread owns the process, and the caller sleeps until it has the reply.

import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads'

/** @import { Results } from './types.js' */

/** The worker's own client gives up sooner, so this passes only if the worker is dead. */
const DEADLINE_MS = 120_000

/** @type {Worker | undefined} */
let worker

/**
 * @template {keyof Results} Op
 * @param {Op} op
 * @param {object} [fields]
 * @returns {Results[Op]}
 */
export function requestSync(op, fields = {}) {
  // The host's own options, such as --input-type, may be invalid for a worker.
  worker ??= new Worker(new URL('./pipe-worker.js', import.meta.url), { execArgv: [] })
  worker.unref()
  const { port1, port2 } = new MessageChannel()
  const done = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT))
  worker.postMessage({ op, fields, port: port2, done }, [port2])
  Atomics.wait(done, 0, 0, DEADLINE_MS)
  const reply = receiveMessageOnPort(port1)?.message ?? { error: new Error('plainview: no answer from the worker thread') }
  port1.close()
  if (reply.error) throw reply.error
  return reply.result
}
