// The statements of one cmi5 session.

import { delimited, identifierOf, isoDuration, plainDecimal, patternStart } from "./interactions.js";

const CMI5 = "https://w3id.org/xapi/cmi5/";

/** @typedef {{id: string, verb: {id: string, display: {en: string}}}} Statement */

/** A page that is not served securely has no randomUUID. */
const uuid = () =>
  "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (place) => {
    const [byte] = crypto.getRandomValues(new Uint8Array(1));
    return (place === "x" ? byte % 16 : 8 + (byte % 4)).toString(16);
  });

/** @param {number} percent */
const scoreOf = (percent) => ({
  scaled: +plainDecimal(percent / 100),
  raw: Math.floor(percent),
  min: 0,
  max: 100,
});

export class Statements {
  #launch;
  #data;
  #latest = 0;

  /** @param {Launch} launch @param {LaunchData} data */
  constructor(launch, data) {
    this.#launch = launch;
    this.#data = data;
  }

  /**
   * @param {string} verb @param {object} object @param {object | undefined} result
   * @param {Record<string, string[]>} activities @param {object} [extensions] Both add to the platform's template.
   * @returns {Statement}
   */
  #statement(verb, object, result, activities, extensions) {
    const { agent, registration } = this.#launch;
    const context = { ...structuredClone(this.#data.contextTemplate), registration };
    const lists = (context.contextActivities ??= {});
    for (const [list, ids] of Object.entries(activities))
      lists[list] = [lists[list] ?? [], ids.map((id) => ({ objectType: "Activity", id }))].flat();
    if (extensions) context.extensions = { ...extensions, ...context.extensions };
    // Timestamps give the order, so they rise even if the clock is set back.
    this.#latest = Math.max(Date.now(), this.#latest + 1);
    const timestamp = new Date(this.#latest).toISOString();
    const named = { id: `http://adlnet.gov/expapi/verbs/${verb}`, display: { en: verb } };
    return { id: uuid(), verb: named, ...{ actor: JSON.parse(agent), object, result, context, timestamp } };
  }

  get #lesson() {
    return { objectType: "Activity", id: this.#launch.activityId };
  }

  /**
   * @param {string} verb One that cmi5 defines. @param {number} [milliseconds] @param {number} [percent]
   * @param {object} [extensions] Of its result.
   */
  defined(verb, milliseconds, percent, extensions) {
    const { masteryScore } = this.#data;
    const isVerdict = verb === "passed" || verb === "failed";
    const score = percent === undefined ? undefined : scoreOf(percent);
    const outcome = isVerdict
      ? { success: verb === "passed", score }
      : verb === "completed" && { completion: true };
    const categories = outcome ? ["cmi5", "moveon"] : ["cmi5"];
    const isJudged = isVerdict && typeof masteryScore === "number";
    return this.#statement(
      verb,
      this.#lesson,
      milliseconds === undefined
        ? undefined
        : { ...outcome, duration: isoDuration(milliseconds), extensions },
      { category: categories.map((name) => `${CMI5}context/categories/${name}`) },
      isJudged ? { [`${CMI5}context/extensions/masteryscore`]: masteryScore } : undefined,
    );
  }

  /** @param {number} milliseconds @param {number} [progress] In percent, of a course that is not complete. */
  terminated(milliseconds, progress) {
    const extensions =
      progress === undefined ? undefined : { [`${CMI5}result/extensions/progress`]: progress };
    return this.defined("terminated", milliseconds, undefined, extensions);
  }

  /** @param {number} percent Of cmi5's own verbs, only a verdict may have a score. */
  scored(percent) {
    return this.#statement("scored", this.#lesson, { score: scoreOf(percent) }, {});
  }

  /** @param {Interaction} interaction @param {string} language */
  answered(interaction, language) {
    const { type, given, right, share, points } = interaction;
    const { activityId } = this.#launch;
    /** @param {Map<string, string>} parts */
    const listed = (parts) =>
      [...parts].map(([key, words]) => ({ id: identifierOf(key), description: { [language]: words } }));
    const definition = {
      type: "http://adlnet.gov/expapi/activities/cmi.interaction",
      description: { [language]: interaction.prompt },
      interactionType: type,
      ...(right.length && {
        correctResponsesPattern: right.map((each) => patternStart(interaction) + delimited(type, each)),
      }),
      ...((type === "choice" || type === "sequencing") && { choices: listed(interaction.parts) }),
      ...(type === "matching" && { source: listed(interaction.parts), target: listed(interaction.places) }),
    };
    const result = {
      ...(given.length && { response: delimited(type, given) }),
      ...(share !== null && { success: interaction.isRight }),
      ...(share !== null && points && { score: { scaled: share, raw: share * points, min: 0, max: points } }),
      duration: isoDuration(interaction.milliseconds),
    };
    const id = `${activityId.replace(/\/$/, "")}/questions/${interaction.id}`;
    return this.#statement("answered", { objectType: "Activity", id, definition }, result, {
      parent: [activityId],
    });
  }
}
