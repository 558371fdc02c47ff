"""The refined method's tuned constants, each with the reason for its value."""

# Queries. Pool sizes are multiples of S_min.
POOL = 20  # To grow on: a node that one instance in twenty reaches needs no top-up.
FRESH = 4  # Kept from the search: about 900 are needed to show a leaf pure by default.
HEAVIEST_ROW = 16  # Or a tree would memorise the rows of a small table.
POOL_SHARE = 0.8  # Of max_queries. The rest is for the nodes that few instances reach.
TOP_UP_ROUNDS = 3  # Retuning moves instances between nodes, but less in each round.
TOP_UP_SPARE = 1.25  # Times S_min, so that a test that moves a little still has enough.

# Candidate cuts. They need only bracket a threshold, which slides to its place afterwards.
PREVIEW_ROWS, PREVIEW_CUTS = 2000, 6  # Few enough for a first tree within a frame or two.
CUT_SAMPLE = 3000  # Instances, which place eight quantiles to about a percent.
CUTS = 8  # For a feature. Each pass of the search takes time in proportion.
MANY_CLASSES, MOST_CUTS = 12, 128  # With more classes, one feature may have to part them all.
MOST_CANDIDATES, MOST_COUNTS = 2400, 120_000  # Bound a pass: candidates, and those times classes.

# The search.
MIN_GAIN = 0.0002  # A condition must put right this share: a handful of instances in the pool.
PRICES = (float("inf"), 0.012, 0.002)  # Of one leaf's error: no one price suits all models.
PATIENCE = 1  # Steps that do not pay: a vote often gains only from two conditions together.
REGROW_TESTS, REGROW_CONDITIONS = 2, 6  # Past the limits: room for two tests to earn a place.
RETUNE_CONDITIONS, RETUNE_PRICE = 10, 0.7  # Looser still, since cutting back comes next.
MOST_WORK, MOST_PERTURBATIONS = 1.4e8, 30  # About 0.15 s, counted so that machines agree.
MOVE_ODDS = (0.4, 0.7)  # Cumulative. The three ways to perturb a tree are tried about equally.
MARKUPS = (0.5, 1, 2, 4)  # On the price, so that regrowth does not just retrace its steps.

# Finishing.
ROUNDING_SLACK = 2  # Times MIN_GAIN: a round threshold is worth about as much as two conditions.
SEEN_WEIGHT = 0.15  # Beside a fresh query's 1, so that a few unlucky draws lose no good condition.
FEWEST_FRESH = 1000  # With fewer, one query outweighs MIN_GAIN several times over.
ROWS_FOR_EVERY_LEAF = 200  # With fewer, a region that holds no row may still be a real one.
