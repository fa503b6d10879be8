"""Language models. `choice` needs no extra; the other modules need `llm`, which `choice` checks for."""
