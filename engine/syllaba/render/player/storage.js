// The adapters that keep a learner's state.

/** @type {() => Store} Keeps nothing, on purpose. */
export const passingStore = () => ({ load: () => null, save: () => true });

/**
 * A private window, a full quota or a blocked frame can each make localStorage throw.
 * @type {(name: string) => Store}
 */
export const browserStore = (name) => ({
  load() {
    try {
      return localStorage.getItem(name);
    } catch {
      return null;
    }
  },
  save(state) {
    try {
      localStorage.setItem(name, state);
      return true;
    } catch {
      return false;
    }
  },
  watch(changed) {
    addEventListener("storage", (event) => event.key === name && changed());
  },
});
