import { Fragment } from "preact";
import { ConditionLabel, type Place } from "../Conditions";
import { PointsTable } from "../PointsTable";
import type { Term, Test } from "../wire";

interface Props {
  body: Test[];
  /** The text over each column of a strand. */
  ruler: string[];
  place: Place;
}

/** A rule's tests: DNA is lined up by position, with a line for each weight. */
export function Body({ body, ruler, place }: Props) {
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
                <ConditionLabel key={column} {...place} condition={condition} asLetter />
              ),
            )}
          </div>
        ))}
        <div class="rx-group">{others.map(label)}</div>
      </div>
    </div>
  );
  const label = (condition: number) => (
    <ConditionLabel key={condition} {...place} condition={condition} />
  );

  const test = (own: Test) => {
    const { heading, conditions, terms, lines } = own;
    if (lines.length > 0) return <PointsTable test={own} place={place} />;
    const title = heading && <span class="rx-quantifier">{heading}</span>;
    return terms.length > 0 ? (
      <div class="rx-terms">
        {title}
        <div class="rx-strand rx-ruler" aria-hidden="true">
          {ruler.map((mark, column) => (
            <span key={column}>{mark}</span>
          ))}
        </div>
        {terms.map(term)}
      </div>
    ) : (
      <div class="rx-group">
        {title}
        {conditions.map(label)}
      </div>
    );
  };

  return body.length === 0 ? (
    <span>always</span>
  ) : (
    <div class="rx-groups">
      {body.map((each, i) => (
        <Fragment key={i}>
          <span class="rx-muted">{i === 0 ? "if" : "and"}</span>
          {test(each)}
        </Fragment>
      ))}
    </div>
  );
}
