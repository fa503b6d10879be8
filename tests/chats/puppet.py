"""An ACP agent that does what its request says: a JSON list of `[step, argument]` pairs.

It uses no SDK, so that it starts at once and can break the protocol. It replies with what each step got.
"""

import json
import os
import subprocess
import sys
import time
import urllib.request
from itertools import count

OPTIONS = [
    {"optionId": "1", "name": "Always", "kind": "allow_always"},
    {"optionId": "2", "name": "Never", "kind": "reject_always"},
    {"optionId": "allowed", "name": "Yes", "kind": "allow_once"},
    {"optionId": "refused", "name": "No", "kind": "reject_once"},
]
MCP_REVISION = "2026-07-28"
ids = count()


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def receive():
    return json.loads(sys.stdin.readline() or sys.exit())


def request(method, **params):
    send(id=next(ids), method=method, params={"sessionId": "s", **params})
    return receive()


def update(**fields):
    send(method="session/update", params={"sessionId": "s", "update": fields})


def call_tool(server, name, arguments):
    meta = {
        "io.modelcontextprotocol/protocolVersion": MCP_REVISION,
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    params = {"name": name, "arguments": arguments, "_meta": meta}
    message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    if "url" in server:
        headers = {header["name"]: header["value"] for header in server["headers"]} | {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": MCP_REVISION,
            "Mcp-Method": "tools/call",
            "Mcp-Name": name,
        }
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(urllib.request.Request(server["url"], message.encode(), headers)) as response:
            answer = response.read().decode().rpartition("data: ")[2]
    else:
        variables = os.environ | {variable["name"]: variable["value"] for variable in server["env"]}
        command = [server["command"], *server["args"]]
        with subprocess.Popen(command, env=variables, stdin=-1, stdout=-1, text=True) as process:
            print(message, file=process.stdin, flush=True)
            answer = process.stdout.readline()
    return json.loads(answer)["result"]["structuredContent"]


def act(step, argument, session, prompt):
    match step:
        case "say":
            update(sessionUpdate="agent_message_chunk", content={"type": "text", "text": argument})
        case "announce":
            update(sessionUpdate="tool_call", toolCallId="t", **argument)
        case "ask":
            asked = {"toolCallId": "t", **argument}
            return request("session/request_permission", toolCall=asked, options=OPTIONS)["result"]["outcome"]
        case "request":
            return request(argument[0], **argument[1])
        case "call":
            return call_tool(session["mcpServers"][0], *argument)
        case "show":
            return {"session": session, "prompt": prompt, "pid": os.getpid()}[argument]
        case "spawn":
            return subprocess.Popen([sys.executable, "-c", "import time; time.sleep(170)"]).pid
        case "print":
            sys.stdout.buffer.write(argument.encode("latin-1") + b"\n")
        case "sleep":
            time.sleep(argument)
        case "await-cancel":
            assert receive()["method"] == "session/cancel"
        case "crash":
            sys.exit(argument)
    return None


def run_turn(prompt, session):
    for step, argument in json.loads(prompt[-1]["text"]):
        if step in ("result", "error"):
            return {step: argument}
        if (got := act(step, argument, session, prompt)) is not None:
            act("say", json.dumps(got) + "\n", session, prompt)
    return {"result": {"stopReason": "end_turn"}}


def main(flags):
    while True:
        message = receive()
        match message.get("method"):
            case "initialize":
                capabilities = {"mcpCapabilities": {"http": "--stdio" not in flags}}
                name = flags[flags.index("--name") + 1] if "--name" in flags else "puppet"
                about = {"agentCapabilities": capabilities, "agentInfo": {"name": name, "version": "1"}}
                send(id=message["id"], result={"protocolVersion": 1, **about})
            case "session/new" if "--logged-out" in flags:
                send(id=message["id"], error={"code": -32000, "message": "Authentication required"})
            case "session/new":
                session = message["params"]
                send(id=message["id"], result={"sessionId": "s"})
            case "session/set_mode":
                session["mode"] = message["params"]["modeId"]
                send(id=message["id"], result={})
            case "session/prompt":
                send(id=message["id"], **run_turn(message["params"]["prompt"], session))


if __name__ == "__main__":
    main(sys.argv[1:])
