// A model, its address and its key: for the built-in agent, a translation or a service.

import { h } from "../core/dom.js";
import { field, select } from "./controls.js";

/**
 * @typedef {{has_model?: boolean, has_key: Record<string, boolean>, keyed_origins: string[]}} Keyed
 * @typedef {{examples: Record<string, string>, address: string, gets: string}} Use
 *   The providers that can do it are those with an example of a model's name.
 */

/** @type {Record<string, string>} */
const PROVIDERS = { anthropic: "Anthropic", openai: "OpenAI", server: "Another server, or this computer" };

export const IN_OPENAIS_LIST = "Its name in OpenAI's list of models";

/** @type {Use} */
const WRITING = {
  examples: { anthropic: "claude-sonnet-5-6", openai: IN_OPENAIS_LIST, server: "qwen3:8b" },
  address: "http://localhost:11434/v1",
  gets: "The model gets your requests and what it reads of the course.",
};

/** @param {Keyed} keyed @param {string} model As `--model` takes it. */
export const modelFields = (keyed, model, use = WRITING) => {
  const { has_model: hasModel, has_key: hasKey, keyed_origins: keyedOrigins } = keyed;
  const [, served, url] = model.match(/^(.*?)@(https?:.*)$/i) ?? [];
  const [, maker, named] = model.match(/^(anthropic|openai):(.*)$/) ?? [];
  /** @type {[string, string][]} */
  const makers = Object.keys(use.examples).map((each) => [each, PROVIDERS[each]]);
  if (hasModel) makers.unshift(["", "The model that this computer is set up with"]);
  const source = select(
    makers,
    url ? "server" : (maker ?? makers[0][0]),
    () => ((name.value = ""), follow()),
  );
  const name = h("input", { value: served ?? named, spellcheck: "false" });
  const address = h("input", { type: "url", value: url, placeholder: use.address });
  const key = h("input", { type: "password", autocomplete: "off" });
  const fields = [
    field("Model", name),
    field("Address", address),
    field(
      "API key",
      key,
      `It is never saved, so you paste it again each time that the studio starts. ${use.gets}`,
    ),
  ];
  const sayIfKeyed = () => {
    const isServer = source.value === "server";
    const isSet = isServer
      ? keyedOrigins.includes(URL.parse(address.value)?.origin ?? "")
      : hasKey[source.value];
    key.placeholder = isSet ? "Already set" : isServer ? "Only if the server wants one" : "";
  };
  address.addEventListener("input", sayIfKeyed);
  const follow = () => {
    const isServer = source.value === "server";
    fields.forEach((each, at) => (each.hidden = !source.value || (at === 1 && !isServer)));
    [name.required, address.required, name.placeholder] = [
      Boolean(source.value),
      isServer,
      use.examples[source.value] ?? "",
    ];
    sayIfKeyed();
    key.value = "";
    if (source.value === "anthropic") name.value ||= use.examples.anthropic;
  };
  follow();
  return {
    element: h("div", { class: "stack tight" }, field("Provider", source), fields),
    key: () => key.value,
    name: () =>
      source.value === "server"
        ? `${name.value.trim()}@${address.value.trim()}`
        : source.value && `${source.value}:${name.value.trim()}`,
  };
};
