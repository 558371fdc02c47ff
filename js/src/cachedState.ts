import { useMemo, useRef, useState } from "preact/hooks";
import { type Host, useTrait } from "./host";
import type { Setting, ViewState } from "./wire";

/** The results of this many settings are kept, so that going back to one waits for no message. */
export const CACHED_RESULTS = 12;

/** The latest view. One that was seen before shows at once, until the kernel has answered. */
export function useCachedState(host: Host) {
  const sent = useTrait(host, "_view");
  const controls = useTrait(host, "_controls");
  const busy = useTrait(host, "_busy");
  const error = useTrait(host, "_error");
  const refits = useTrait(host, "_refits");
  const seen = useMemo(() => new Map<string, ViewState>(), [refits]);
  const [unanswered, setUnanswered] = useState<Record<string, Setting>>({});

  const keyWith = (changed: Record<string, Setting>) =>
    JSON.stringify(controls.map(({ name, value }) => (name in changed ? changed[name] : value)));
  if (!busy && !error) seen.set(keyWith({}), sent);
  for (const old of [...seen.keys()].slice(0, -CACHED_RESULTS)) seen.delete(old);

  const asked = useRef(0);
  const set = async (name: string, value: Setting) => {
    const mine = ++asked.current;
    setUnanswered((others) => ({ ...others, [name]: value }));
    await host.ask("set", { name, value }).catch(() => {}); // The connection shows a refusal.
    if (mine === asked.current) setUnanswered({});
  };
  const isAhead = Object.keys(unanswered).length > 0;
  // While the kernel looks up a result that it has already given, that stays on screen too.
  const cached = (isAhead || busy) && seen.get(keyWith(unanswered));
  return { latest: cached || sent, extracting: (isAhead || busy) && !cached, error, set };
}
