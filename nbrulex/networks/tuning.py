"""The tuned constants of KBANN's training and of refined NofM, each with the reason for it."""

# Training.
RATE = 0.05  # Adam's step: weights are of order 1, so a link can turn in a few dozen steps.
RATE_HALVED = 30  # By this epoch, so that the noise of batches dies down.
BATCH = 256  # Below this, a step's time is NumPy's overhead and not its rows.
STEPS_PER_EPOCH = (2, 100)  # A small table needs several passes; a long one, only a sample.
BIAS_STEPS, BIAS_RATE = 100, 0.2  # Enough for a bias to travel past all of a rule's weights.
LAST_STEPS = 200  # On all rows, cooling: a few epochs' worth, for the tenth that was held out.
OWN_DECAY = 0.1  # Of that on other links: a rule's own weights may move, but new ones must pay.
KNEE = 0.1  # Decay stops growing this far out, so needless links stay near 0 and useful ones grow.
FEWEST_TO_HOLD_OUT = 400  # A tenth of fewer rows is too few to tell when to stop.
EPOCH_PATIENCE = 20  # The held-out loss of so few rows wanders for several epochs at a time.
INPUT_SLOPES = (0.7, 2)  # A starting weight, for many rows and for 100: data outweigh a theory.
UNIT_SLOPE = 6  # A unit over other units stays steep, or their softness would add up.
NEARBY = 3  # Positions around a head's own on DNA: a site is rarely placed to the very base.

# Refined NofM.
QUERIES = 6000  # Sixty for each condition of the largest default rule set.
HIDDEN_UNITS, IMITATION_EPOCHS, IMITATION_DECAY = 4, 40, 20  # Small, since each unit costs a rule.
PRICE = 0.013  # Over √rows, like a standard error: with few rows, a gain on queries says little.
HIGHEST_PRICE = 0.001  # Or the smallest tables would get no rules.
PRICE_WITHIN_LIMIT = 0.25  # Whoever sets a limit wants it used.
RULE_COST = 3  # In conditions: a reader must also take in a rule's name and its threshold.
STEPS = 120  # After each pruning: the weights start near their best, so a short run will do.
SHRINK, FAST_SHRINK = 0.82, 0.5  # Fine steps near the limit, and halving while far above it.
FAR_ABOVE, NEAR = 3, 1.2  # Links over the limit. Rounding drops a few, so it starts a bit above.
SIZE_PATIENCE = 5  # Sizes in a row that are no better: by then under 40% of the links are left.
LARGEST, PER_CLASS, MOST_LINKS = 100, 20, 400  # Conditions by default; and a bound on the time.
FEW_LINKS = 30  # With no more, measuring each link's worth is as quick as a round of retraining.
HEAVIEST = (1, 2, 3, 4, 6, 9, 12)  # A unit's largest weight: from N-of-M to sums done by hand.
