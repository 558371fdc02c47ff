/** What Python sends. Its other half is nbrulex/formats/drawing.py. */

/** An m-of-n test. `conditions` index `Drawing.conditions`. */
export interface Group {
  quantifier: string;
  conditions: number[];
}

/** Nodes are numbered in preorder, so those under node `i` are `i + 1` up to `end`. */
export interface TreeNode {
  /** Names the path to the node, and so survives a new extraction. */
  key: string;
  parent: number | null;
  branch: string;
  children: number[];
  end: number;
  test: Group | null;
  label: number;
  /** Rows per class of the model's answer. */
  counts: number[];
  /** Rows on which tree and model agree; null without the model's answers. */
  agree: number | null;
  trainingRows: number;
  queries: number;
  reason: string;
}

export interface Drawing {
  /** Names the tree: the same tree has the same version. */
  version: string;
  classes: string[];
  conditions: { text: string; feature: string }[];
  nodes: TreeNode[];
  rules: { node: number; groups: Group[] }[];
  figures: { name: string; value: string; note: string }[];
  /** Which rows `TreeNode.counts` counts. */
  source: string;
  /** Null where there are no rows to show. */
  table: { columns: string[]; axes: string[] } | null;
  exports: ExportKind[];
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

export interface State {
  _drawing: Drawing;
  _controls: Control[];
  _busy: boolean;
  _error: string;
  _pinned: string | null;
  _collapsed: Record<string, boolean>;
}

export type Tick = [position: number, text: string];

/** Everything per row is asked for, since messages are not saved with a notebook. */
export interface Exchanges {
  /** Buffers: leaves, the model's classes, true classes (int32, or empty), condition bitmaps. */
  rows: [object, { version: string }];
  /** Buffer: a uint16 position for each row. */
  axis: [{ axis: number }, { ticks: Tick[] }];
  /** Each row's index label, then its cells. */
  cells: [{ rows: number[] }, { cells: string[][] }];
  set: [{ name: string; value: Setting }, object];
  export: [{ format: ExportKind; rows: boolean }, { text: string }];
}

export type Reply<K extends keyof Exchanges> = Exchanges[K][1] & { buffers: ArrayBuffer[] };
