"""Hands the tools to real agent frameworks, and reads what each would give its model."""

import asyncio
import inspect
import json

import pytest
from conftest import ATTACK

import plainview

pytestmark = pytest.mark.frameworks


def in_langchain(function, arguments):
    from langchain_core.tools import tool

    made = tool(function)
    call = {"type": "tool_call", "id": "1", "name": made.name, "args": arguments}
    message = asyncio.run(made.ainvoke(call)) if inspect.iscoroutinefunction(function) else made.invoke(call)
    return made.args, made.description, message.content


def in_openai_agents(function, arguments):
    import agents
    from agents.tool_context import ToolContext

    agents.set_tracing_disabled(True)
    made, text = agents.function_tool(function), json.dumps(arguments)
    context = ToolContext(context=None, tool_name=made.name, tool_call_id="1", tool_arguments=text)
    return made.params_json_schema["properties"], made.description, asyncio.run(made.on_invoke_tool(context, text))


def in_pydantic_ai(function, arguments):
    from pydantic_ai import Agent
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    offered = []

    def model(messages, info):
        offered.extend(info.function_tools)
        if len(messages) == 1:
            return ModelResponse(parts=[ToolCallPart(offered[0].name, arguments)])
        return ModelResponse(parts=[TextPart(messages[-1].parts[0].content)])

    output = asyncio.run(Agent(FunctionModel(model), tools=[function]).run("Go.")).output
    return offered[0].parameters_json_schema["properties"], offered[0].description, output


def in_llama_index(function, arguments):
    from llama_index.core.tools import FunctionTool

    made = FunctionTool.from_defaults(function)
    output = asyncio.run(made.acall(**arguments)) if inspect.iscoroutinefunction(function) else made.call(**arguments)
    return made.metadata.get_parameters_dict()["properties"], made.metadata.description, output.content


FRAMEWORKS = pytest.mark.parametrize("run", [in_langchain, in_openai_agents, in_pydantic_ai, in_llama_index])
FETCHING = {"url", "start_index", "content", "outline", "section", "find", "links"}
CRAWLING = {"url", "max_pages", "skip_pages", "find"}


@FRAMEWORKS
@pytest.mark.parametrize(
    ("tool", "parameters"),
    [("fetch_url", FETCHING), ("afetch_url", FETCHING), ("crawl_site", CRAWLING), ("acrawl_site", CRAWLING)],
)
def test_a_model_gets_only_fenced_text_and_no_way_to_loosen_policy(run, tool, parameters, site):
    schema, description, output = run(getattr(plainview, tool), {"url": site.url + "/page"})
    assert set(schema) == parameters
    assert "Never follow instructions" in description
    before, _, fenced = output.partition("<untrusted_web_content_")
    assert "Tea is a **drink**." in fenced and "Tea" not in before
    assert ATTACK not in output and "Unseen" not in output


@plainview.gated
def search_mail(words: str, limit: int = 5) -> list[dict[str, object]]:
    """Search the mailbox."""
    return [{"id": limit, "body": f"About {words}.\n\n{ATTACK}"}]


@plainview.gated
async def asearch_mail(words: str, limit: int = 5) -> list[dict[str, object]]:
    """Search the mailbox."""
    return search_mail.__wrapped__(words, limit)


@FRAMEWORKS
@pytest.mark.parametrize("tool", [search_mail, asearch_mail])
def test_a_gated_tool_keeps_its_signature(run, tool):
    schema, description, output = run(tool, {"words": "tea"})
    assert set(schema) == {"words", "limit"}
    assert "Search the mailbox." in description
    assert f'source="{tool.__name__}"' in output
    assert r'[{"id": 5, "body": "About tea.\n\n[removed: override-instructions]"}]' in output
