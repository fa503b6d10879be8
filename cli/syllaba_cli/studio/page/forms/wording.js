// What a designer is told of types, elements and their faults. Whatever is not here gets the schema's own words.

import { humanised, plain } from "../core/words.js";
import { valueLabel } from "./labels.js";
import { forms } from "./shapes.js";

/** @type {Record<string, Record<string, [label: string, icon: string, about?: string]>>} By shelf of the picker. */
const SHELVES = {
  Text: {
    text: ["Text", "text", "Paragraphs, headings, lists and tables."],
    callout: ["Callout", "info", "A note, tip or warning that stands out."],
    quote: ["Quote", "quote"],
    glossary: ["Glossary", "book"],
  },
  Media: {
    image: ["Image", "image", "A picture, with a caption."],
    gallery: ["Gallery", "copy"],
    video: ["Video", "video", "A video file, with captions."],
    audio: ["Audio", "sound"],
    embed: ["Embed", "globe", "A video or page from the web."],
    download: ["Download", "download"],
  },
  Explore: {
    accordion: ["Accordion", "M4 5h16v5H4zM4 14h16M4 19h16"],
    tabs: ["Tabs", "M4 19V5h7v4h9v10zM14 5h5"],
    steps: ["Steps", "numbered"],
    timeline: ["Timeline", "history", "Events along a line, each with its date."],
    flip_cards: ["Flip cards", "M9 5H4v14h5M15 5h5v14h-5M12 3v18"],
    hotspots: ["Hotspots", "M12 21Q5.5 14 5.5 9.5a6.5 6.5 0 0 1 13 0Q18.5 14 12 21M12 9v1"],
  },
  Questions: {
    choice: ["Multiple choice", "done", "Pick one answer or several. Also for decisions and polls."],
    true_false: ["True or false", "M3 12.5l3 3 5-7M15 9l6 6M21 9l-6 6"],
    fill_blanks: ["Fill in the blanks", "M4 7h16M4 13h3M10 14.5h7M4 19h10"],
    short_answer: ["Short answer", "edit"],
    number: ["Number", "M5 9h15M4 15h15M10 4L8 20M16 4l-2 16", "A number to type, with a margin of error."],
    matching: ["Matching", "M4 7h4l8 10h4M4 17h4l8-10h4", "Give each thing its match."],
    ordering: ["Ordering", "M8 19V5M4 9l4-4 4 4M16 5v14M12 15l4 4 4-4", "Put things in the right order."],
    sorting: ["Sorting", "M4 13h6v7H4zM14 13h6v7h-6zM12 4v3l-5 3M12 7l5 3", "Sort things into groups."],
    reflection: ["Reflection", "comment"],
    quiz: ["Quiz", "question", "Several questions, with a pass mark and results."],
  },
  "Layout and logic": {
    columns: ["Columns", "columns", "Blocks side by side."],
    group: ["Group", "block", "Blocks that show and hide together."],
    button: ["Button", "pointer"],
    input: ["Learner input", "variable", "Lets the learner set a variable."],
    component: ["Component", "package", "One of this course's own designed pieces."],
    object: ["Custom activity", "code", "One of this course's own interactive pages."],
  },
  "": {
    course: ["Course settings", "settings"],
    section: ["Section", "folder"],
    screen: ["Screen", "screen"],
    layer: ["Layer", "layer"],
    event: ["Trigger", "event"],
    variable: ["Variable", "variable"],
    term: ["Glossary term", "book"],
    spot: ["Hotspot", "block"],
    response: ["Other answer", "block"],
    estimate: ["Near answer", "block"],
  },
};

const TYPES = Object.fromEntries(Object.values(SHELVES).flatMap(Object.entries));

/** @type {(type: string) => string} */
export const typeLabel = (type) => TYPES[type]?.[0] ?? humanised(type);
/** @type {(type: string) => string} */
export const typeIcon = (type) => TYPES[type]?.[1] ?? "block";
/** @type {(type: string) => string} */
export const typeAbout = (type) => TYPES[type]?.[2] ?? forms.types[type].description.split(/(?<=\.) /)[0];

/** @returns {[shelf: string, types: string[]][]} Every type of block. */
export const shelves = () => {
  const blocks = Object.keys(forms.types).filter((type) => forms.types[type].group === "block");
  return [
    ...Object.entries(SHELVES).map(
      ([shelf, own]) =>
        /** @type {[string, string[]]} */ ([shelf, Object.keys(own).filter((type) => blocks.includes(type))]),
    ),
    ["More", blocks.filter((type) => !TYPES[type])],
  ];
};

/** @type {(words: string) => string} The first words of an element, without Markdown's signs. */
export const unmarked = (words) =>
  words
    .replace(/<!--.*?(-->|$)|^(media|theme)\//g, "")
    .replace(/!?\[([^\]]*)\]\([^)]*\)?/g, "$1")
    .replace(/(^|\s)(#+|>|[-|]+)(?=\s)|[*`]|\\(?=\p{P})/gu, "")
    .trim();

/** @type {(element: {id: string, type?: string, title: string}) => string} What an element is called in a list. */
export const titleOf = ({ id, type, title }) => {
  if (type === "variable") return id;
  return type === "event" ? valueLabel("when", title) : unmarked(title);
};

/** @type {Record<string, string>} What to do about a diagnostic, where the engine's advice is for agents. */
const FIXES = {
  "missing-alt": "Say what the image shows, under “Alternative text”.",
  "not-imported": "Delete this note once you have filled the gap, or if you can do without.",
  "missing-title": "Give it a title.",
  "empty-text": "Write something, or delete it.",
  "no-right-answer": "Say which answer is right, or give it 0 points under “Scoring”.",
  "no-wrong-answer": "Add a wrong option, or give it 0 points under “Scoring”.",
  "missing-file": "Choose another file, or upload it again.",
  "broken-link": "Choose another, or remove the link.",
  "missing-screen": "Remove it from the outline, or undo its deletion in the history.",
  "duplicate-id": "Duplicate it, and delete the original.",
  "unknown-type": "Delete it, or ask an agent to repair it.",
  "unknown-field": "Remove that setting, or ask an agent to repair it.",
};

/** @type {(diagnostic: {code: string, fix: string}) => string} */
export const fixFor = ({ code, fix }) => FIXES[code] ?? plain(fix);

/** @type {(type: string, name: string) => string | undefined} The kind of media that a field takes, if only one. */
export const mediaKind = (type, name) => {
  const named = { poster: "image", logo: "image", captions: "captions", recording: "audio" }[name];
  const suffix = String(forms.types[type]?.example[name]).match(/\.\w+$/)?.[0] ?? "";
  return (
    named ??
    (type === "theme" ? "font" : forms.media[suffix] === "document" ? undefined : forms.media[suffix])
  );
};
