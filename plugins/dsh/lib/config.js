// The plugin's settings, and what they mean to `plainview pipe`.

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
  args: /** @type {string[]} */ ([]),
}

/** @typedef {typeof DEFAULTS} Config */

/**
 * Lays a user's settings over the defaults. A mistake throws, which stops the
 * host's boot: a misspelt protection must not look as if it were on.
 * @param {Record<string, unknown> | null} [given]
 * @returns {Config}
 */
export function resolveConfig(given) {
  const entries = Object.entries(given ?? {}).filter(([, value]) => value !== undefined && value !== null)
  for (const [key, value] of entries) {
    if (!Object.hasOwn(DEFAULTS, key)) {
      throw new Error(`plainview: unknown config key ${JSON.stringify(key)}; the keys are ${Object.keys(DEFAULTS).join(', ')}`)
    }
    const [valid, expected] = check(value, DEFAULTS[/** @type {keyof Config} */ (key)])
    if (!valid) throw new Error(`plainview: config key ${key} must be ${expected}`)
  }
  // With plainview behind it, web_fetch is no way round.
  return { ...DEFAULTS, disablePlainWebFetch: !given?.provideWebFetch, ...Object.fromEntries(entries) }
}

/**
 * @param {unknown} value
 * @param {unknown} example
 * @returns {[valid: boolean, expected: string]}
 */
function check(value, example) {
  switch (typeof example) {
    case 'boolean':
      return [typeof value === 'boolean', 'true or false']
    case 'number':
      return [typeof value === 'number' && Number.isInteger(value) && value > 0 && value < 2 ** 30, 'a positive whole number']
    case 'string':
      return [typeof value === 'string', 'a string']
    default:
      return [Array.isArray(value) && value.every((item) => typeof item === 'string'), 'a list of strings']
  }
}

/**
 * @param {Config} config
 * @returns {object} the `options` of every request
 */
export function gateOptions(config) {
  return {
    timeout_ms: config.fetchTimeoutMs,
    images: config.dropExternalImages ? 'same-site' : 'all',
    keep_data_uris: !config.stripDataUris,
    no_scan: !config.injectionScan,
    on_injection: config.removeInjections ? 'remove' : 'flag',
  }
}
