// What both SCORM run-times share: the order of calls, the data model's shape, and what a session keeps.
//
// An edition lists its elements with `n` for each index. An element has `access` (r, w or rw), and may have
// `initial`, `appends`, `read(values)`, and `check(value, place)`, which throws a Refusal.

export class Refusal extends Error {
  /** The kind is a key of the edition's `codes`. */
  constructor(kind, reason) {
    super(reason);
    this.kind = kind;
  }
}

export const demand = (holds, reason, kind = "type") => {
  if (!holds) throw new Refusal(kind, reason);
};

export const oneOf =
  (...words) =>
  (value) =>
    demand(words.includes(value), `it must be one of ${words.map((each) => `"${each}"`).join(", ")}`);

export const shaped = (pattern, what) => (value) => demand(pattern.test(value), `it must be ${what}`);

export const atMost = (longest) => (value) =>
  demand(value.length <= longest, `it has ${value.length} characters, and ${longest} fit`, "length");

export const within = (least, most) => (value) =>
  demand(least <= Number(value) && Number(value) <= most, `it must be from ${least} to ${most}`, "range");

export const allOf =
  (...checks) =>
  (value, place) =>
    checks.forEach((check) => check(value, place));

export const given = (initial) => ({ access: "r", initial });
export const kept = (check, initial) => ({ access: "rw", check, initial });
export const told = (check) => ({ access: "w", check });

const INDEX = /\.(0|[1-9]\d*)(?=\.|$)/g;

const quoted = (value) => {
  const text = JSON.stringify(value) ?? "undefined";
  return text.length > 60 ? `${text.slice(0, 58)}…"` : text;
};

/** One launch. `record` is what the last one left, and `settings` is what the platform and the manifest say. */
export class Session {
  state = "new";
  faults = [];
  #code = 0;
  #diagnostic = "";

  constructor(edition, record, settings) {
    this.edition = edition;
    this.values = new Map(Object.entries({ ...edition.resumed(record), ...settings }));
    /** A platform may lose whatever was not committed. */
    this.committed = new Map(this.values);
    const [start, end, get, set, commit, lastError, errorString, diagnostic] = edition.calls;
    const acts = {
      [start]: (empty) => this.#start(empty),
      [end]: (empty) => this.#end(empty),
      [get]: (name) => this.#get(name),
      [set]: (name, value) => this.#set(name, value),
      [commit]: (empty) => this.#commit(empty, "commit"),
    };
    this.api = {
      version: edition.version,
      [lastError]: () => String(this.#code),
      [errorString]: (code) => edition.errors[code] ?? "",
      [diagnostic]: (code) => (code && code !== String(this.#code) ? "" : this.#diagnostic),
    };
    for (const [name, act] of Object.entries(acts))
      this.api[name] = (...words) => this.#call(name, words, act, name === get ? "" : "false");
  }

  /** Once the window has gone: what the platform keeps. */
  close() {
    const [start, end] = this.edition.calls;
    if (this.state === "new") this.faults.push(`${start} was never called.`);
    if (this.state === "running") this.faults.push(`${end} was not called when the tab closed.`);
    this.faults.push(...this.#misleadingPatterns());
    return this.edition.settled(Object.fromEntries(this.committed), this.state !== "new");
  }

  /** No call refuses these, but a platform's report would show a wrong answer as matching the right one. */
  *#misleadingPatterns() {
    for (const [name, pattern] of this.committed) {
      const [, record] = /^(.*\.)correct_responses\.\d+\.pattern$/.exec(name) ?? [];
      const field = (each) => this.committed.get(record + each) ?? "";
      const isWrong = record && /^(wrong|incorrect|[\d.]+)$/.test(field("result"));
      const why = isWrong && this.edition.looseness(pattern, field);
      if (why) yield `The pattern ${quoted(pattern)} of ${field("id")} accepts a wrong answer: ${why}.`;
    }
  }

  #call(name, words, act, failure) {
    [this.#code, this.#diagnostic] = [0, ""];
    try {
      return act(...words) ?? "true";
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      [this.#code, this.#diagnostic] = [this.edition.codes[refusal.kind], refusal.message];
      // Asking is the only way to learn that an element has no value.
      if (refusal.kind !== "unset")
        this.faults.push(
          `${name}(${words.map(quoted).join(", ")}) gave error ${this.#code}: ${refusal.message}.`,
        );
      return failure;
    }
  }

  #whileRunning(call) {
    demand(this.state !== "new", "the session has not begun", `${call}Before`);
    demand(this.state !== "ended", "the session has ended", `${call}After`);
  }

  #start(empty) {
    demand(empty === "", "its argument must be an empty string", "argument");
    demand(this.state !== "running", "the session has already begun", "startAgain");
    demand(this.state !== "ended", "the session has ended", "startAfter");
    this.state = "running";
  }

  #commit(empty, call) {
    demand(empty === "", "its argument must be an empty string", "argument");
    this.#whileRunning(call);
    this.committed = new Map(this.values);
  }

  #end(empty) {
    this.#commit(empty, "end");
    this.state = "ended";
  }

  #count(collection) {
    return Number(this.values.get(`${collection}._count`) ?? 0);
  }

  /** The name with `n` for each index, and each collection on the way with its index. */
  #parsed(name) {
    demand(!/\.n(\.|$)/.test(name), "there is no such element", "unknown");
    const records = [...name.matchAll(INDEX)].map((found) => [name.slice(0, found.index), Number(found[1])]);
    return [name.replace(INDEX, ".n"), records];
  }

  #has(general) {
    return Object.keys(this.edition.elements).some((each) => `${each}.`.startsWith(`${general}.`));
  }

  #element(general) {
    const { elements } = this.edition;
    const kind = /^(cmi|adl)\./.test(general) ? "unknown" : "foreign";
    demand(Object.hasOwn(elements, general), "there is no such element", kind);
    return elements[general];
  }

  #get(name) {
    this.#whileRunning("get");
    demand(typeof name === "string" && name, "it names no element", "getFailure");
    const [general, records] = this.#parsed(name);
    const [, parent, keyword] = /^(.*)\.(_children|_count|_version)$/.exec(general) ?? [];
    const isCount = keyword === "_count" && this.#has(`${parent}.n`);
    if (keyword && !isCount && this.#has(parent))
      demand(Object.hasOwn(this.edition.elements, general), `that element has no ${keyword}`, keyword);
    const element = isCount ? { access: "r", initial: "0" } : this.#element(general);
    demand(element.access.includes("r"), "it is write-only", "writeOnly");
    for (const [collection, index] of records)
      demand(index < this.#count(collection), `${collection} has no record ${index}`, "getFailure");
    const value =
      element.read?.(Object.fromEntries(this.values)) ??
      this.values.get(name) ??
      element.initial ??
      this.edition.unset;
    demand(value !== undefined, "it has no value yet", "unset");
    return value;
  }

  #set(name, offered) {
    this.#whileRunning("set");
    demand(typeof name === "string" && name, "it names no element", "setFailure");
    const [general, records] = this.#parsed(name);
    const [, parent] = /^(.*)\._(children|count|version)$/.exec(general) ?? [];
    demand(!parent || !this.#has(parent), "a keyword cannot be set", "keyword");
    const element = this.#element(general);
    demand(element.access.includes("w"), "it is read-only", "readOnly");
    demand(["string", "number"].includes(typeof offered), "the value must be a string");
    for (const [collection, index] of records) {
      const [count, most] = [
        this.#count(collection),
        this.edition.capacities[collection.replace(INDEX, ".n")],
      ];
      demand(index <= count, `the next record of ${collection} is ${count}`, "setFailure");
      demand(index < (most ?? Infinity), `a platform need keep only ${most} of ${collection}`, "setFailure");
    }
    const value = `${(element.appends && this.values.get(name)) || ""}${offered}`;
    const [outer, inner] = [records.at(0), records.at(-1)];
    const place = {
      /** A field of the outermost record, such as the interaction's type. */
      field: (field) => this.values.get(`${outer.join(".")}.${field}`),
      now: this.values.get(name),
      index: inner?.[1],
      /** The same field in the collection's other records. */
      others: () =>
        Array.from({ length: this.#count(inner[0]) }, (_, at) => at)
          .filter((at) => at !== inner[1])
          .map((at) => this.values.get(`${inner[0]}.${at}${name.slice(inner.join(".").length)}`)),
    };
    element.check(value, place);
    this.values.set(name, value);
    for (const [collection, index] of records)
      if (index === this.#count(collection)) this.values.set(`${collection}._count`, String(index + 1));
  }
}
