"""How each model API streams one step, and where it carries the results of tool calls.

A step is text, or a `(tool, arguments)` pair. Every answer bills the same tokens.
"""

import json

FRESH, CACHED, WRITTEN = 100, 20, 7
READ = FRESH + CACHED


class AnthropicMessages:
    path = "/v1/messages"

    def events(self, step, number):
        if isinstance(step, str):
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
        else:
            block = {"type": "tool_use", "id": f"toolu_{number}", "name": step[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(step[1])}
        usage = {"input_tokens": FRESH - 3, "cache_creation_input_tokens": 3, "output_tokens": 0}
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted"}
        message |= {"content": [], "usage": usage | {"cache_read_input_tokens": CACHED}}
        stop = {"stop_reason": "end_turn" if isinstance(step, str) else "tool_use"}
        return [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": {"output_tokens": WRITTEN}},
            {"type": "message_stop"},
        ]

    def tool_results(self, request):
        parts = [part for each in request["messages"] for part in each["content"] if isinstance(part, dict)]
        return [part["content"] for part in parts if part["type"] == "tool_result"]


class OpenAIResponses:
    path = "/v1/responses"

    def events(self, step, number):
        if isinstance(step, str):
            item = {"type": "message", "role": "assistant", "id": f"msg_{number}"}
            streamed = [
                {"type": "response.output_item.added", "item": item | {"content": []}},
                {"type": "response.output_text.delta", "item_id": item["id"], "delta": step},
            ]
            item |= {"content": [{"type": "output_text", "text": step}]}
        else:
            namespace, _, name = step[0].rpartition(".")
            item, streamed = {"call_id": f"call_{number}", "name": name, "namespace": namespace or None}, []
            if isinstance(step[1], str):
                item |= {"type": "custom_tool_call", "input": step[1]}
            else:
                item |= {"type": "function_call", "arguments": json.dumps(step[1])}
        usage = {"input_tokens": READ, "output_tokens": WRITTEN, "total_tokens": READ + WRITTEN}
        usage |= {"input_tokens_details": {"cached_tokens": CACHED}}
        return [
            {"type": "response.created", "response": {"id": f"resp_{number}"}},
            *streamed,
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
        ]

    def tool_results(self, request):
        return [item["output"] for item in request["input"] if item["type"].endswith("call_output")]


class OpenAIChat:
    path = "/v1/chat/completions"

    def events(self, step, number):
        if isinstance(step, str):
            delta, stop = {"content": step}, "stop"
        else:
            function = {"name": step[0], "arguments": json.dumps(step[1])}
            call = {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
            delta, stop = {"tool_calls": [call]}, "tool_calls"
        usage = {"prompt_tokens": READ, "completion_tokens": WRITTEN, "total_tokens": READ + WRITTEN}
        usage |= {"prompt_tokens_details": {"cached_tokens": CACHED}}
        chunk = {"id": f"chat_{number}", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
        return [
            chunk | {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
            chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage},
        ]

    def tool_results(self, request):
        return [each["content"] for each in request["messages"] if each["role"] == "tool"]


class Gemini:
    path = ":streamGenerateContent"

    def events(self, step, number):
        part = (
            {"text": step} if isinstance(step, str) else {"functionCall": {"name": step[0], "args": step[1]}}
        )
        usage = {"promptTokenCount": READ, "cachedContentTokenCount": CACHED}
        usage |= {"candidatesTokenCount": WRITTEN, "totalTokenCount": READ + WRITTEN}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return [{"candidates": [candidate], "usageMetadata": usage}]

    def tool_results(self, request):
        parts = [part for each in request["contents"] for part in each["parts"]]
        return [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]


APIS = (AnthropicMessages(), OpenAIResponses(), OpenAIChat(), Gemini())
