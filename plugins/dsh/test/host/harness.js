// Runs the real DeepSeek Harness, with a scripted model on loopback.

import assert from 'node:assert/strict'
import { execFile, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'

import { BINARY, listen } from '../site.js'

const PATIENCE_MS = 120_000

export const say = (content) => ({ content })
export const call = (name, args, content) => ({
  content,
  tool_calls: [{ index: 0, id: `call_${randomUUID()}`, type: 'function', function: { name, arguments: JSON.stringify(args) } }],
})

export async function until(what, condition) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(50)) {
    const value = await condition()
    if (value) return value
  }
  assert.fail(`gave up waiting for ${what}`)
}

export class Harness {
  /** What the model was asked since the script was set. */
  requests = []
  /** Functions from a request to the model's answer, one for each request. */
  #script = []

  static async create(site) {
    const harness = new Harness()
    harness.model = await listen((request, response) => harness.#answer(request, response))
    harness.dir = mkdtempSync(join(tmpdir(), 'plainview-dsh-'))
    harness.work = join(harness.dir, 'work')
    mkdirSync(harness.work)
    harness.env = {
      PATH: process.env.PATH,
      HOME: harness.dir,
      DSH_HOME: join(harness.dir, 'dsh'),
      DSH_TELEMETRY_DISABLED: '1',
      DEEPSEEK_API_KEY: 'unused',
      DEEPSEEK_BASE_URL: harness.model.url,
      DEEPSEEK_SEARCH_BASE_URL: harness.model.url,
      PLAINVIEW_ALLOW_PRIVATE: site.host,
      // The plugin has no dependencies, so installing it needs no registry.
      pnpm_config_offline: 'true',
      pnpm_config_update_notifier: 'false',
    }
    return harness
  }

  close() {
    this.model.close()
    rmSync(this.dir, { recursive: true, force: true })
  }

  script(...steps) {
    this.requests = []
    this.#script = steps
  }

  async #answer(request, response) {
    const body = await json(request)
    let delta = say('A title') // a request without tools asks for one
    if (body.tools?.length) {
      const seen = { ...body, text: JSON.stringify(body.messages), results: body.messages.filter((m) => m.role === 'tool').map((m) => m.content) }
      delta = this.#script[this.requests.push(seen) - 1]?.(seen) ?? say('Unscripted.')
    }
    const chunks = [{ delta: { role: 'assistant', ...delta } }, { delta: {}, finish_reason: delta.tool_calls ? 'tool_calls' : 'stop' }]
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const chunk of chunks) response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...chunk }] })}\n\n`)
    response.end('data: [DONE]\n\n')
  }

  #run(program, args, env) {
    const running = promisify(execFile)(program, args, { cwd: this.work, env: { ...this.env, ...env }, timeout: PATIENCE_MS })
    running.child.stdin.end()
    return running
  }

  setup(profile, ...flags) {
    return this.#run(BINARY, ['setup', 'dsh', '--profile', profile, ...flags])
  }

  /** Writes the profile's own patch, as a user does. JSON is YAML. */
  patch(profile, rows) {
    writeFileSync(join(this.env.DSH_HOME, 'profiles', profile, 'cordis.patch.yml'), JSON.stringify(rows))
  }

  headless(task, env) {
    return this.#run('dsh', ['--profile', 'headless', task], env)
  }

  async web(t) {
    const host = spawn('dsh', ['--profile', 'web', '--port', '0', '--no-open'], { cwd: this.work, env: this.env })
    const closed = once(host, 'close')
    let output = ''
    for (const stream of [host.stdout, host.stderr]) stream.on('data', (data) => (output += data))
    const stop = async () => {
      host.kill()
      await closed // which includes the plugin's process, as it shares standard error
    }
    t.after(stop)
    const [url] = await until('the web host', () => {
      assert.equal(host.exitCode, null, output)
      return output.match(/http:\/\/127\.0\.0\.1:\d+/)
    })
    const rpc = async (method, payload) => {
      const body = JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload })
      const response = await fetch(`${url}/api/${method}`, { method: 'POST', headers: { 'content-type': 'application/json' }, body })
      const { result } = await response.json()
      assert.ok(result.ok, JSON.stringify(result))
      return result.value
    }
    const turn = async (sessionId, text, ...steps) => {
      this.script(...steps)
      await rpc('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] })
      await until('the model', () => this.requests.length >= steps.length)
      await until('the turn to end', async () => !(await rpc('session.list', {})).items.find((s) => s.sessionId === sessionId).running)
      assert.equal(this.requests.length, steps.length)
      return this.requests
    }
    return { rpc, turn, stop, output: () => output }
  }
}
