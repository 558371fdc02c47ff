/** What Python sends. Its other half is nbrulex/views/wire.py. */

/** A test's conditions of one weight. A strand has a place for each column of its ruler. */
export interface Term {
  weight: string;
  strands: (number | null)[][];
  others: number[];
}

/** The values of a column that get the same points. */
export interface Band {
  text: string;
  points: number;
  condition: number;
}

/** One column of a points table. */
export interface Line {
  name: string;
  bands: Band[];
  /** The points of a value that is in no band: a missing one, where training had none. */
  otherwise: number;
}

/** Conditions are given as indices of `ViewState.conditions`. */
export interface Test {
  heading: string;
  /** Those of an m-of-n test, or the bands of a table. */
  conditions: number[];
  /** Empty unless it is lined up by position, as a rule on DNA is. */
  terms: Term[];
  /** Empty unless it is a points table. The line with most points comes first. */
  lines: Line[];
}

export interface Condition {
  /** Survives a new extraction. */
  key: string;
  text: string;
  feature: string;
  /** The base or code that it asks for, if it is on DNA. */
  letter: string;
}

/** What can be hovered and pinned: a tree's node, a rule or a head. Part 0 is the whole. */
export interface Part {
  /** Survives a new extraction. */
  key: string;
  name: string;
  /** The class that it predicts, if any. */
  label: number | null;
  /** Rows per class of the model's answer; empty where they are not known. */
  counts: number[];
  /** Rows on which it agrees with the model; null without the model's answers or a class. */
  agree: number | null;
  trainingRows: number | null;
}

/** Nodes are numbered in preorder, so those under node `i` are `i + 1` up to `end`. */
export interface TreeNode extends Part {
  parent: number | null;
  branch: string;
  children: number[];
  end: number;
  test: Test | null;
  label: number;
  trainingRows: number;
  queries: number;
  reason: string;
}

/** What the rule table groups by: a tree's class, or a rule set's head or default. */
export interface Section {
  name: string;
  node?: number;
  ruler?: string[];
  definition?: boolean;
  /** The sections of the heads that it rests on. */
  uses?: number[];
}

export interface Rule {
  node: number;
  section: number;
  body: Test[];
}

/** A head's rules before and after training. `node` is null if the head is gone. */
export interface Compared {
  name: string;
  node: number | null;
  /** The part that covers the rows that it gained or lost, if there are rows to show. */
  changed: number | null;
  ruler: string[];
  before: Test[][];
  after: Test[][];
  changes: [kind: string, conditions: string][];
}

export interface Figure {
  name: string;
  value: string;
  note: string;
  /** The same in plain words. */
  meaning: string;
}

export interface ViewState {
  kind: "tree" | "rules";
  /** The same tree or rule set has the same version. */
  version: string;
  classes: string[];
  conditions: Condition[];
  /** In a tree, each is a `TreeNode`. */
  nodes: Part[];
  sections: Section[];
  rules: Rule[];
  comparison: Compared[];
  /** Which limit stopped a tree from growing. */
  stopped: string;
  figures: Figure[];
  /** What `Part.counts` and `Part.agree` go by: a model's answers, or the true labels. */
  reference: "model" | "labels";
  /** What the model relies on that cannot be tested, if anything. */
  warning: string;
  /** Which rows `Part.counts` counts. */
  source: string;
  /** Both are empty where there are no rows to show. */
  columns: string[];
  axes: string[];
  exports: ExportKind[];
  /** The engines that SQL can be written for. */
  dialects: string[];
}

export type ExportKind = "svg" | "html" | "sql" | "python";
export type Setting = number | string | null;

export interface Control {
  name: string;
  label: string;
  help: string;
  /** Null means automatic; `placeholder` then tells what that comes to. */
  value: Setting;
  placeholder: string;
  /** A slider's positions. Controls without them go under More. */
  stops: number[];
  choices: string[];
}

/** A box on the map: two of `ViewState.axes`, and the range of positions on each. */
export interface Brush {
  axes: number[];
  ranges: [low: number, high: number][];
}

/** The selection. Parts and conditions go by their keys, so that it outlasts a new extraction. */
export interface Pinned {
  part?: string;
  condition?: string;
  row?: number;
  brush?: Brush;
}

export interface State {
  /** Of the widget's model. It also marks the picture that stands in for the widget. */
  _id: string;
  _view: ViewState;
  _controls: Control[];
  _busy: boolean;
  _progress: string;
  _error: string;
  /** Goes up when the model's answers are asked for afresh, which outdates earlier results. */
  _refits: number;
  _pinned: Pinned | null;
  _collapsed: Record<string, boolean>;
}

export type Tick = [position: number, text: string];

/**
 * Everything per row is asked for, since messages are not saved with a notebook.
 * Any reply may be an `error` instead.
 */
export interface Exchanges {
  /**
   * Buffers: deciding parts, the model's classes and true classes (int32, or empty), then the
   * conditions' bitmaps and, for a rule set, the parts'.
   */
  rows: [object, { version: string }];
  /** Buffer: a uint16 position for each row. */
  axis: [{ axis: number }, { ticks: Tick[] }];
  /** Each row's index label, then its cells. */
  cells: [{ rows: number[] }, { cells: string[][] }];
  /** Buffer: the matching rows in order (int32). Column 0 is the index. */
  find: [{ search: string; column: number | null; descending: boolean }, object];
  stop: [object, object];
  set: [{ name: string; value: Setting }, object];
  export: [{ format: ExportKind; rows?: boolean; dialect?: string }, { text: string }];
}

export type Reply<K extends keyof Exchanges> = Exchanges[K][1] & { buffers: ArrayBuffer[] };
