# The real Claude Code, in the version that the docs name. Once it is installed,
# `make test` runs the tests that need it too.

CLAUDE_HOST := $(TOOLS)/claude
CLAUDE_VERSION := 2.1.358

.PHONY: test-claude-host

test-claude-host: build
	@$(need_node); $(MAKE) -s $(CLAUDE_HOST)/ready && go test $(TESTFLAGS) ./plugins/claude-code

$(CLAUDE_HOST)/ready: plugins/claude-code/rules.mk
	mkdir -p $(@D)
	echo '{"private": true, "allowScripts": {"@anthropic-ai/claude-code": true}}' > $(@D)/package.json
	cd $(@D) && npm install --no-audit --no-fund --loglevel=error @anthropic-ai/claude-code@$(CLAUDE_VERSION)
	touch $@
