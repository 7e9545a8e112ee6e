# Real agent hosts and MCP servers, in the versions that the docs name. Once they
# are installed, `make test` runs the tests that need them too.

AGENT_HOSTS := $(TOOLS)/hosts
MCP_SERVERS := $(TOOLS)/mcp-servers

.PHONY: test-hosts

test-hosts: build
	@$(need_node); $(MAKE) -s $(AGENT_HOSTS)/ready $(MCP_SERVERS)/ready && go test $(TESTFLAGS) ./internal/test/hosts

$(AGENT_HOSTS)/ready: packages := @openai/codex@0.177.3 @google/gemini-cli@0.72.0 opencode-ai@1.19.5
$(MCP_SERVERS)/ready: packages := @modelcontextprotocol/server-everything@2026.8.31 \
	@modelcontextprotocol/server-filesystem@2026.8.31 @playwright/mcp@0.0.86

$(AGENT_HOSTS)/ready $(MCP_SERVERS)/ready: internal/test/hosts/rules.mk
	mkdir -p $(@D)
	echo '{"private": true, "allowScripts": {"opencode-ai": true}}' > $(@D)/package.json
	cd $(@D) && npm install --no-audit --no-fund --loglevel=error $(packages)
	touch $@
