/** What one referee found by one rubric in one suite. */
export type RefereePanel = { referee: string; rubric: string } & (
  | { mode: "grade"; scale: Scale; vendors: (Coverage & { metrics: Record<string, Grades> })[] }
  | { mode: "compare"; baseline: string; vendors: (Coverage & Tally)[] }
);

export interface Scale {
  min: number;
  max: number;
}

/** A vendor's `ok` samples, by what became of them. */
export interface Coverage {
  name: string;
  scored: number;
  /** The referee failed, or its verdict is missing or off the scale. */
  unscored: number;
  /** Not sent to the referee yet, or changed since. */
  unjudged: number;
}

/** On the rubric's own scale. */
export interface Grades {
  /** The id under which it stands, from 0 to 1, in the vendor's metrics and comparison. */
  metric?: string;
  mean: number | null;
  low?: number;
  high?: number;
  /** Samples by score. */
  distribution: Record<string, number>;
}

export interface Tally {
  wins: number;
  ties: number;
  losses: number;
  /** Pairs whose two orders disagree, which count as ties. */
  flips: number;
  /** Of the flips, those in which the reply shown first, or second, won both times. */
  first_preferred: number;
  second_preferred: number;
}

/** One panel's view of one sample. */
export interface RefereeNote {
  referee: string;
  rubric: string;
  scores?: Record<string, number>;
  result?: "win" | "tie" | "lose";
  flipped?: true;
  /** Why it has neither scores nor a result. */
  unscored?: string;
  /** The referee's own words, on `shown` samples. In a comparison the vendor is A in the first and B in the second. */
  reasons?: string[];
}
