interface Props {
  label: string;
  options: string[];
  value: string;
  choose(option: string): void;
}

export function Tabs({ label, options, value, choose }: Props) {
  return (
    <fieldset class="rx-switch" aria-label={label}>
      {options.map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => choose(option)}
        >
          {option}
        </button>
      ))}
    </fieldset>
  );
}
