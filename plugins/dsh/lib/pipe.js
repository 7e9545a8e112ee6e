// A client of `plainview pipe` (docs/pipe.md). It starts the process when first
// needed, and again after it has died.

import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'

/** @import { Socket } from 'node:net' */
/** @import { Results } from './types.js' */

const PROTOCOL = 1

/** A process that owes a reply, and is silent for this long after a ping, is killed. */
const PATIENCE_MS = 15_000

/** How long a process has to clean up before it is killed. */
const GRACE_MS = 5_000

/** @returns {string} */
function defaultBinary() {
  const name = process.platform === 'win32' ? 'plainview.exe' : 'plainview'
  const bundled = fileURLToPath(new URL(`../bin/${name}`, import.meta.url))
  return process.env.PLAINVIEW_BINARY || (existsSync(bundled) ? bundled : name)
}

export class Pipe {
  /** @type {Child | undefined} */
  #child
  #generation = 0
  #closed = false
  #command

  /** @param {{ binary?: string, args?: string[] }} [command] */
  constructor({ binary, args = [] } = {}) {
    this.#command = { binary: binary || defaultBinary(), args }
  }

  /**
   * Numbers the process that the next request will reach. A new one remembers nothing.
   * @returns {number}
   */
  get generation() {
    return this.#child?.alive ? this.#generation : this.#generation + 1
  }

  /**
   * Requests are sent in the order of the calls.
   * @template {keyof Results} Op
   * @param {Op} op
   * @param {object} [fields]
   * @param {AbortSignal} [signal]
   * @returns {Promise<Results[Op]>}
   */
  async request(op, fields = {}, signal) {
    signal?.throwIfAborted()
    if (this.#closed) throw new Error('plainview: the plugin was unloaded')
    if (!this.#child?.alive) {
      this.#child = new Child(this.#command.binary, this.#command.args)
      this.#generation++
    }
    return /** @type {Promise<Results[Op]>} */ (this.#child.request(op, fields, signal))
  }

  /** @returns {Promise<void>} resolved when the process has ended */
  async close() {
    this.#closed = true
    await this.#child?.stop()
  }
}

/** One run of the process. */
class Child {
  alive = true
  #process
  #ended
  #nextId = 1
  #heard = true
  #heartbeat
  /** @type {Map<number, { resolve(result: unknown): void, reject(error: unknown): void }>} */
  #pending = new Map()

  /**
   * @param {string} binary
   * @param {string[]} args
   */
  constructor(binary, args) {
    const child = spawn(binary, ['pipe', ...args], { stdio: ['pipe', 'pipe', 'inherit'], windowsHide: true })
    this.#process = child
    this.#heartbeat = setInterval(() => this.#checkPulse(), PATIENCE_MS).unref()
    this.#ended = new Promise((resolve) => child.once('close', resolve))
    child.on('error', (error) => this.#fail(`cannot run ${binary} (${error.message}); plainview setup dsh installs it`))
    child.on('close', (status, signal) => this.#fail(`the process ended (${signal ?? `exit status ${status}`})`))
    child.stdin.on('error', () => {}) // 'close' follows, and says more
    createInterface({ input: child.stdout }).on('line', (line) => this.#receive(line))
  }

  /**
   * @param {string} op
   * @param {object} fields
   * @param {AbortSignal} [signal]
   * @returns {Promise<unknown>}
   */
  async request(op, fields, signal) {
    const id = this.#nextId++
    const cancel = () => {
      this.#send({ op: 'cancel', target: id })
      this.#pending.get(id)?.reject(signal?.reason)
    }
    signal?.addEventListener('abort', cancel)
    try {
      return await new Promise((resolve, reject) => {
        this.#pending.set(id, { resolve, reject })
        this.#holdEventLoop(true)
        this.#send({ id, op, ...fields })
      })
    } finally {
      signal?.removeEventListener('abort', cancel)
      this.#pending.delete(id)
      if (this.alive) this.#holdEventLoop(this.#pending.size > 0)
    }
  }

  /** @returns {Promise<void>} */
  async stop() {
    this.#fail('the plugin was unloaded')
    this.#holdEventLoop(true)
    await this.#ended
  }

  /** @param {object} request */
  #send(request) {
    this.#process.stdin.write(`${JSON.stringify(request)}\n`)
  }

  /** @param {string} line */
  #receive(line) {
    this.#heard = true
    let reply
    try {
      reply = JSON.parse(line)
    } catch {
      return this.#fail('the program does not speak the protocol of plainview pipe')
    }
    if (reply?.protocol !== undefined && reply.protocol !== PROTOCOL) {
      return this.#fail(`the binary speaks protocol ${reply.protocol} and the plugin ${PROTOCOL}; run plainview setup dsh again`)
    }
    const waiter = this.#pending.get(reply?.id)
    if (reply?.error) {
      // An error without an id is one that stopped the process from starting.
      if (reply.id === null) this.#fail(reply.error.message)
      waiter?.reject(new Error(`plainview: ${reply.error.message}`))
    } else {
      waiter?.resolve(reply.result)
    }
  }

  #checkPulse() {
    if (this.#pending.size === 0) return
    if (!this.#heard) return this.#fail('the process stopped answering')
    this.#heard = false
    this.#send({ op: 'ping', id: this.#nextId++ })
  }

  /**
   * An idle process must not keep its host from exiting.
   * @param {boolean} hold
   */
  #holdEventLoop(hold) {
    for (const handle of [this.#process, /** @type {Socket} */ (this.#process.stdout)]) {
      if (hold) handle.ref()
      else handle.unref()
    }
  }

  /** @param {string} reason */
  #fail(reason) {
    if (!this.alive) return
    this.alive = false
    clearInterval(this.#heartbeat)
    for (const waiter of this.#pending.values()) waiter.reject(new Error(`plainview: ${reason}`))
    if (this.#process.pid === undefined) return
    // Asked first, so that it can end its browser and its guard.
    this.#process.stdin.end()
    this.#process.kill('SIGTERM')
    setTimeout(() => this.#process.kill('SIGKILL'), GRACE_MS).unref()
  }
}
