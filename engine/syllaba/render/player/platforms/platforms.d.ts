// What passes between the tracking core and an adapter.

/** A key, and 48 bits of its hash. */
type Hashed = [key: string, hash: number];

interface LedgerQuestion {
  /** What a reply picks or places, as the author lists it. A typed reply has none. */
  parts?: Hashed[];
  places?: Hashed[];
  isStatement?: boolean;
}

/** Everything that saved state may name. */
interface WrittenLedger {
  keys: Hashed[];
  /** So many bits of a hash tell the keys apart. */
  width: number;
  partWidth: number;
  /** So much of a text variable decides every condition. */
  shortText: number;
  /** How far each question's or quiz's are counted, if past one. */
  attempts: [key: string, most: number][];
  questions: [key: string, question: LedgerQuestion][];
}

interface Ledger extends Omit<WrittenLedger, "attempts" | "questions"> {
  attempts: Map<string, number>;
  questions: Map<string, LedgerQuestion>;
}

interface Interaction {
  id: string;
  type: "true-false" | "choice" | "fill-in" | "long-fill-in" | "numeric" | "matching" | "sequencing";
  prompt: string;
  /** Each item is a key, a text, a number, or a part with its place. */
  given: string[][];
  /** The responses that are right. A number's has the least, the answer and the most. */
  right: string[][][];
  doesCaseMatter: boolean;
  /** The words of each, by key, as the author lists them. */
  parts: Map<string, string>;
  places: Map<string, string>;
  points: number;
  share: number | null;
  isRight: boolean;
  at: Date;
  milliseconds: number;
}

/** A learner's result, as a platform has it. */
interface Reported {
  isComplete: boolean;
  isPassed?: boolean;
  percent?: number;
}

interface Report extends Reported {
  /** No attempt is left that could turn a fail into a pass. */
  isFinal: boolean;
  isAllTried: boolean;
  progress: number;
  bookmark: string;
  /** Since the last report. */
  interactions: Interaction[];
  state(room: number): string;
}

/** Given two packed states, takes up what has been done between them, and gives the learner's new one. */
type Merge = (base: string, theirs: string) => string | undefined;

/** A session with a platform that has begun. */
interface Platform {
  isRecording: boolean;
  state: string;
  reported: Reported;
  /** The learner's, the best first. */
  languages: string[];
  passMark?: number;
  /** It takes a fail to mean that the attempt is over, and records nothing more of it. */
  failEnds?: boolean;
  /** Only some platforms show what another device has saved during a session. */
  onSavedElsewhere?(merge: Merge): void;
  /** Whether it was saved. */
  send(report: Report): boolean | Promise<boolean>;
  /** In place of `finish`, for a page that will be back at once. */
  hold?(): void;
  finish(report: Report | undefined, isPageGoing: boolean): void | Promise<void>;
}

interface Launch {
  agent: string;
  registration: string;
  activityId: string;
}

interface LaunchData {
  contextTemplate?: { contextActivities?: Record<string, unknown>; extensions?: object };
  launchMode?: string;
  masteryScore?: number;
  returnURL?: string;
}
