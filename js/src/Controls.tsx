import { useRef, useState } from "preact/hooks";
import { type Host, useTrait } from "./host";
import type { Control, Setting } from "./wire";

type Setter = (name: string, value: Setting) => Promise<void>;

/** Python lists the controls and checks their values; nothing here knows any by name. */
export function Controls({ host, set }: { host: Host; set: Setter }) {
  const controls = useTrait(host, "_controls");
  const [more, setMore] = useState(false);
  if (controls.length === 0) return null;
  return (
    <div class="rx-controls">
      <div class="rx-fields">
        {controls
          .filter((control) => more || control.stops.length > 0)
          .map((control) => (
            <Field key={control.name} set={set} control={control} />
          ))}
      </div>
      <button type="button" aria-expanded={more} onClick={() => setMore(!more)}>
        {more ? "Less" : "More"}
      </button>
    </div>
  );
}

function nearest(stops: number[], value: number): number {
  if (Number.isNaN(value)) return stops.length - 1; // No limit is set.
  const gaps = stops.map((stop) => Math.abs(stop - value));
  return Math.max(0, gaps.indexOf(Math.min(...gaps)));
}

/** Text that is no number goes as it is, for Python to read or refuse. */
function parse(text: string): Setting {
  if (text.trim() === "") return null;
  return Number.isFinite(Number(text)) ? Number(text) : text;
}

function Field({ set, control }: { set: Setter; control: Control }) {
  const { name, label, help, stops, choices, placeholder } = control;
  // What the user is dragging or typing shows until the kernel has taken or refused it.
  const [draft, setDraft] = useState<string | null>(null);
  const edits = useRef(0);
  const shown = draft ?? String(control.value ?? "");
  const edit = (text: string) => {
    edits.current++;
    setDraft(text);
  };
  const commit = async (text: string) => {
    edit(text);
    const mine = edits.current;
    await set(name, parse(text));
    if (mine === edits.current) setDraft(null);
  };

  return (
    <div class="rx-field" title={help}>
      {choices.length > 0 ? (
        <label>
          <b>{label}</b>
          <select value={shown} onChange={(e) => commit(e.currentTarget.value)}>
            {choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </select>
        </label>
      ) : (
        <label>
          <b>{label}</b>
          <input
            type="text"
            inputMode="decimal"
            value={shown}
            placeholder={placeholder}
            onInput={(e) => edit(e.currentTarget.value)}
            onKeyDown={(e) => e.key === "Enter" && commit(shown)}
            onBlur={() => draft !== null && commit(draft)}
          />
        </label>
      )}
      {stops.length > 0 && (
        <input
          type="range"
          aria-label={label}
          aria-valuetext={shown || placeholder}
          min={0}
          max={stops.length - 1}
          value={nearest(stops, Number.parseFloat(shown || placeholder))}
          onInput={(e) => commit(String(stops[e.currentTarget.valueAsNumber]))}
        />
      )}
      <small>{help}</small>
    </div>
  );
}
