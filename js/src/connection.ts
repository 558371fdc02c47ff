/** The one place that knows whether the kernel is answering. */
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Host } from "./host";

/** A request that has had no reply for this many milliseconds is being kept waiting. */
const PATIENCE = 400;

export interface Connection {
  /** Every request goes through this, so that none can fail or hang unseen. */
  host: Host;
  state: "ready" | "waiting" | "lost";
  /** Why the last request was refused, until another of its kind is made. */
  refusal: string;
}

export function useConnection(plain: Host): Connection {
  const [overdue, setOverdue] = useState(0);
  const [lost, setLost] = useState(false);
  const [refused, setRefused] = useState<{ kind: string; why: string } | null>(null);
  useEffect(() => plain.watchLoss(() => setLost(true)), [plain]);

  const host = useMemo(() => {
    const ask: Host["ask"] = async (kind, request) => {
      let late = false;
      const timer = setTimeout(() => {
        late = true;
        setOverdue((n) => n + 1);
      }, PATIENCE);
      setRefused((last) => (last?.kind === kind || kind === "set" ? null : last));
      try {
        const reply = await plain.ask(kind, request);
        setLost(false); // After a break in the network, it was there all along.
        return reply;
      } catch (error) {
        setRefused({ kind, why: (error as Error).message });
        throw error;
      } finally {
        clearTimeout(timer);
        if (late) setOverdue((n) => n - 1);
      }
    };
    return { ...plain, ask };
  }, [plain]);
  const state = lost ? "lost" : overdue > 0 ? "waiting" : "ready";
  return { host, state, refusal: refused?.why ?? "" };
}
