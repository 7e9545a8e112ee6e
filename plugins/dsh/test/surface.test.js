// What profiles and scripts rely on. Add to these lists; to change a line breaks users.

import assert from 'node:assert/strict'
import { test } from 'node:test'

import { resolveConfig } from '../lib/config.js'

const DEFAULTS = {
  enabled: true,
  disablePlainWebFetch: true,
  maxOutputChars: 200_000,
  fetchTimeoutMs: 30_000,
  dropExternalImages: true,
  stripDataUris: true,
  spotlighting: true,
  injectionScan: true,
  watchCanaryEcho: true,
  guardTools: true,
  removeInjections: false,
  provideWebFetch: false,
  binary: '',
  args: [],
}

test('every config key is still taken, and keeps its default', () => {
  assert.deepEqual(resolveConfig(DEFAULTS), resolveConfig())
})
