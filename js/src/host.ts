import { useLayoutEffect, useState } from "preact/hooks";
import type { Exchanges, Reply, State } from "./wire";

/** What the explorer needs from a notebook, or from the standalone page. */
export interface Host {
  get<K extends keyof State>(name: K): State[K];
  set<K extends keyof State>(name: K, value: State[K]): void;
  /** Returns a function that stops watching. */
  watch(name: keyof State, changed: () => void): () => void;
  /** Tells whenever the kernel behind it is found to be gone. */
  watchLoss(lost: () => void): () => void;
  /** It fails with Python's words, and stays open for as long as no kernel answers. */
  ask<K extends keyof Exchanges>(kind: K, request: Exchanges[K][0]): Promise<Reply<K>>;
}

type Listener = (message: { id: string; error?: string }, buffers: DataView[]) => void;

/** The part of anywidget's model that is used here. */
export interface Model extends Pick<Host, "get" | "set"> {
  widget_manager?: { get_model(id: string): Promise<{ comm_live?: boolean }> };
  save_changes(): void;
  send(message: object): void;
  on(event: string, listener: Listener): void;
  off(event: string, listener: Listener): void;
}

/** A view may start at any offset of a shared buffer, and typed arrays need alignment. */
const ownBuffer = (view: DataView) =>
  view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength);

export function notebookHost(model: Model): Host {
  return {
    get: (name) => model.get(name),
    set(name, value) {
      model.set(name, value);
      model.save_changes();
    },
    watch(name, changed) {
      model.on(`change:${name}`, changed);
      return () => model.off(`change:${name}`, changed);
    },
    watchLoss(lost) {
      // Only Jupyter's own model knows. Other hosts have no such manager, and so are never lost.
      const check = async () => {
        const own = await model.widget_manager?.get_model(model.get("_id"));
        if (own?.comm_live === false) lost();
      };
      const listener = () => void check().catch(() => {});
      listener();
      model.on("comm_live_update", listener);
      return () => model.off("comm_live_update", listener);
    },
    ask: (kind, request) =>
      new Promise((resolve, reject) => {
        // Every view, in every browser tab, hears every reply.
        const id = Math.random().toString(36);
        const hear: Listener = (message, buffers) => {
          if (message.id !== id) return;
          model.off("msg:custom", hear);
          if (message.error) reject(new Error(message.error));
          else resolve({ ...message, buffers: buffers.map(ownBuffer) } as never);
        };
        model.on("msg:custom", hear);
        model.send({ ...request, kind, id });
      }),
  };
}

export function useTrait<K extends keyof State>(host: Host, name: K): State[K] {
  const [value, setValue] = useState(host.get(name));
  useLayoutEffect(() => {
    const read = () => setValue(host.get(name));
    read();
    return host.watch(name, read);
  }, [host, name]);
  return value;
}

/**
 * The latest answer to `load`, which runs when `inputs` change, and whether it is to older inputs.
 * Superseded answers are dropped. A failure is the connection's to show.
 */
export function useLoaded<T>(
  load: () => Promise<T | null>,
  inputs: unknown[],
): [value: T | null, stale: boolean] {
  const [loaded, setLoaded] = useState<{ value: T | null; inputs: unknown[] } | null>(null);
  useLayoutEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setLoaded({ value, inputs }),
      () => {},
    );
    return () => {
      wanted = false;
    };
  }, inputs);
  return [loaded?.value ?? null, inputs.some((input, i) => input !== loaded?.inputs[i])];
}
