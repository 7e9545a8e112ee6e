// `make lint-js` copies this beside the installed linters, and runs it from the top of the repository.

import js from '@eslint/js'
import globals from 'globals'

export default [
  { ignores: ['.tools/', 'bin/', 'dist/', '**/.venv/', '**/testdata/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { ignores: ['internal/'], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ['internal/**/*.js'], languageOptions: { sourceType: 'script', globals: globals.browser } },
]
