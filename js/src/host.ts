import { useLayoutEffect, useState } from "preact/hooks";
import type { Exchanges, Reply, State } from "./wire";

/** What the explorer needs from a notebook, or from the standalone page. */
export interface Host {
  get<K extends keyof State>(name: K): State[K];
  set<K extends keyof State>(name: K, value: State[K]): void;
  /** Returns a function that stops watching. */
  watch(name: keyof State, changed: () => void): () => void;
  ask<K extends keyof Exchanges>(kind: K, request: Exchanges[K][0]): Promise<Reply<K>>;
}

type Listener = (message: { id: string }, buffers: DataView[]) => void;

/** The part of anywidget's model that is used here. */
export interface Model extends Pick<Host, "get" | "set"> {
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
    ask: (kind, request) =>
      new Promise((resolve) => {
        // Every view, in every browser tab, hears every reply.
        const id = Math.random().toString(36);
        const hear: Listener = (message, buffers) => {
          if (message.id !== id) return;
          model.off("msg:custom", hear);
          resolve({ ...message, buffers: buffers.map(ownBuffer) } as never);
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

/** The latest answer to `load`, which runs when `inputs` change. Superseded ones are dropped. */
export function useLoaded<T>(load: () => Promise<T | null>, inputs: unknown[]): T | null {
  const [value, setValue] = useState<T | null>(null);
  useLayoutEffect(() => {
    let wanted = true;
    load().then((loaded) => wanted && loaded && setValue(loaded));
    return () => {
      wanted = false;
    };
  }, inputs);
  return value;
}
