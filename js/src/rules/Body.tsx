import { Fragment } from "preact";
import { Chip, type Place } from "../Conditions";
import type { Group, Term } from "../wire";

interface Props {
  groups: Group[];
  /** The text over each column of a strand. */
  ruler: string[];
  place: Place;
}

/** A rule's groups: a line for each weight, with DNA lined up by position. */
export function Body({ groups, ruler, place }: Props) {
  const term = ({ weight, strands, others }: Term) => (
    <div key={weight} class="rx-term">
      {(weight || strands.length > 0) && <b class="rx-weight">{weight}</b>}
      <div>
        {strands.map((strand, i) => (
          <div key={i} class="rx-strand">
            {strand.map((condition, column) =>
              condition === null ? (
                <i key={column} />
              ) : (
                <Chip key={column} {...place} condition={condition} asLetter />
              ),
            )}
          </div>
        ))}
        <div class="rx-group">{others.map(chip)}</div>
      </div>
    </div>
  );
  const chip = (condition: number) => <Chip key={condition} {...place} condition={condition} />;

  const group = ({ quantifier, conditions, terms = [] }: Group) => {
    const heading = quantifier && <span class="rx-quantifier">{quantifier}</span>;
    const linedUp = terms.some(({ strands }) => strands.length > 0);
    return linedUp || terms[0]?.weight ? (
      <div class="rx-terms">
        {heading}
        {linedUp && (
          <div class="rx-strand rx-ruler" aria-hidden="true">
            {ruler.map((mark, column) => (
              <span key={column}>{mark}</span>
            ))}
          </div>
        )}
        {terms.map(term)}
      </div>
    ) : (
      <div class="rx-group">
        {heading}
        {conditions.map(chip)}
      </div>
    );
  };

  return groups.length === 0 ? (
    <span>always</span>
  ) : (
    <div class="rx-groups">
      {groups.map((each, i) => (
        <Fragment key={i}>
          <span class="rx-muted">{i === 0 ? "if" : "and"}</span>
          {group(each)}
        </Fragment>
      ))}
    </div>
  );
}
