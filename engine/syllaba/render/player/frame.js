// Runs first in a free object's frame, and gives its scripts `syllaba`.

/** @type {Map<string, Value>} */
let offered = new Map();
/** @type {((name: string, value: Value) => void)[]} */
const watchers = [];

/** @type {(request: string, details?: object) => void} */
const post = (request, details) => parent.postMessage({ syllaba: request, ...details }, "*");

/** @type {(name: string) => Value} */
const valueNamed = (name) => {
  const value = offered.get(name);
  if (value === undefined)
    throw new Error(`Await syllaba.ready, and list "${name}" in the block's variables.`);
  return value;
};

window.syllaba = {
  ready: new Promise((resolve) => {
    addEventListener("message", ({ source, data }) => {
      if (source !== parent || data?.syllaba !== "state") return;
      const [earlier, page] = [offered, document.documentElement];
      offered = new Map(data.variables);
      for (const [name, value] of data.tokens) page.style.setProperty(name, value);
      if (!page.lang) [page.lang, page.dir] = [data.language, page.dir || data.direction];
      // An object that is styled with the tokens asks for the matching scheme with this.
      page.style.setProperty("--color-scheme", data.colorScheme);
      resolve(undefined);
      for (const [name, value] of offered) {
        if (earlier.has(name) && earlier.get(name) !== value)
          watchers.forEach((watcher) => watcher(name, value));
      }
    });
  }),
  get: valueNamed,
  /** @type {(name: string, value: Value) => void} */
  set(name, value) {
    if (typeof value !== typeof valueNamed(name))
      throw new TypeError(`"${name}" takes a ${typeof valueNamed(name)}.`);
    offered.set(name, value);
    post("set", { name, value });
  },
  /** @type {(watcher: (name: string, value: Value) => void) => void} */
  onChange: (watcher) => void watchers.push(watcher),
  /** @type {(share: number) => void} */
  score: (share) => post("score", { value: share }),
  complete: () => post("complete"),
  /** @type {(height?: number) => void} A frame that is not laid out yet has no width, and so a false height. */
  resize: (height = document.documentElement.offsetHeight) =>
    void (innerWidth && post("resize", { value: Math.ceil(height) })),
};
post("ready");
