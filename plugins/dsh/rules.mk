# The DeepSeek Harness plugin's tests, and the linters for all JavaScript in the
# repository.

JS_TOOLS := $(TOOLS)/js
DSH_HOST := $(TOOLS)/dsh

# The host needs a newer Node.js than most systems have, so it gets its own.
HOST_RUNTIME := node@24.24.0 pnpm@11.7.0
HOST_PATH = $(abspath $(DSH_HOST)/runtime/node_modules/.bin):$(abspath $(DSH_HOST)/host/node_modules/.bin):$$PATH

need_node = node -e 'process.exit(+(parseInt(process.versions.node) < 20))' 2>/dev/null && command -v npm >/dev/null \
	|| $(call skip,it needs Node.js 20 or later with npm)

.PHONY: test-dsh test-dsh-host lint-js

test-dsh: build
	@$(need_node); node --test --test-reporter=spec plugins/dsh/test/*.test.js

test-dsh-host: build
	@$(need_node); $(MAKE) -s $(DSH_HOST)/ready && PATH="$(HOST_PATH)" node --test --test-reporter=spec plugins/dsh/test/host/*.test.js

lint-js: $(JS_TOOLS)/ready
	$(JS_TOOLS)/node_modules/.bin/eslint --config $(JS_TOOLS)/eslint.config.mjs --max-warnings 0 .
	$(JS_TOOLS)/node_modules/.bin/tsc --project plugins/dsh/lint

$(JS_TOOLS)/ready: $(addprefix plugins/dsh/lint/,package.json package-lock.json eslint.config.mjs)
	mkdir -p $(@D) && cp $^ $(@D)
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@

$(DSH_HOST)/ready: $(addprefix plugins/dsh/test/host/install/,package.json pnpm-workspace.yaml pnpm-lock.yaml)
	mkdir -p $(@D)/runtime $(@D)/host && cp $^ $(@D)/host
	echo '{"private": true, "allowScripts": {"node": true}}' > $(@D)/runtime/package.json
	cd $(@D)/runtime && npm install --no-audit --no-fund --loglevel=error $(HOST_RUNTIME)
	cd $(@D)/host && PATH="$(HOST_PATH)" pnpm install --frozen-lockfile --ignore-scripts --loglevel=error
	touch $@
