// The worker thread behind pipe-sync.js.

import { parentPort } from 'node:worker_threads'

import { Pipe } from './pipe.js'

const pipe = new Pipe()

parentPort?.on('message', async ({ op, fields, port, done }) => {
  try {
    port.postMessage({ result: await pipe.request(op, fields) })
  } catch (error) {
    port.postMessage({ error })
  }
  Atomics.store(done, 0, 1)
  Atomics.notify(done, 0)
})
