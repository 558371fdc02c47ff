"""The refined method's tuned constants, each with the reason for its value.

They were tuned on `NETWORKS` and `HARD` in benchmarks/tasks.py, with fold seeds 100 and 101.
`CUTS_IN_ALL` was chosen on abalone and housing too.
"""

# Queries. Pool sizes are multiples of S_min.
POOL = 20  # To grow on: a node that one instance in twenty reaches needs no top-up.
FRESH = 4  # Kept from the search: about 900 are needed to show a leaf pure by default.
HEAVIEST_ROW = 3  # Or a tree would memorise the rows of a small table.
POOL_SHARE = 0.8  # Of max_queries. The rest is for the nodes that few instances reach.
TOP_UP_ROUNDS = 3  # Retuning moves instances between nodes, but less in each round.
TOP_UP_SPARE = 1.25  # Times S_min, so that a test that moves a little still has enough.

# The grid of cuts.
PREVIEW_ROWS, PREVIEW_CUTS = 2000, 6  # Few enough for a first tree within a frame or two.
CUTS = (10, 24)  # For a feature. With more, seeds agree less; with fewer, trees are less faithful.
CUTS_IN_ALL = 200  # Where columns are few, each takes several bands, and needs the finer grid.
MANY_CLASSES, MOST_CUTS = 12, 128  # With more classes, one feature may have to part them all.
MOST_CANDIDATES, MOST_COUNTS = 2400, 120_000  # Bound a pass: candidates, and those times classes.
CLASS_BALANCE = 0.5  # At 0 rows weigh the same, and at 1 classes do, which crowds a rare class.
OUTERMOST = 0.3  # Of a step, from either end: models often change their answer in the tails.
LEEWAY = 0.4  # Of a step, to either side, in which to find a round value. Cuts never cross.
CODES, CODE_RATIO = 3, 5  # Codes in a column, each this many times as common or far as the rest.

# Growing a tree.
MIN_GAIN = 0.0002  # A condition must put right this share: a handful of instances in the pool.
PRICES = (float("inf"), 0.004)  # Of one leaf's error. The first finds a model that is a plain tree.
PATIENCE = 1  # Steps that do not pay: a vote often gains only from two conditions together.
# Regrowing is done once: further rounds gained under 2%, and seeds agreed less.
REGROW_TESTS, REGROW_CONDITIONS = 2, 6  # Past the limits: room for two tests to earn a place.
RETUNE_CONDITIONS, RETUNE_PRICE = 10, 0.7  # Looser still, since cutting back comes next.
TEST_COST = 0.025  # Of the error: a deep tree must be clearly better than one that can be repeated.
COSTLY_TESTS = 15  # Whoever asks for more wants fidelity.

# Points tables.
SMALLEST_TABLE = 3  # With fewer conditions, no points say more than m-of-n does.
LARGEST_TABLE = 60  # Conditions. The fit's time grows with the cube, and nobody reads more.
TABLE_PREFERENCE = 1.04  # Seeds agree far more on a fitted table than on a tree of its fidelity.
UNSURE = 0.12  # The share of instances nearest the model's boundary that count as partly across.
NEW_COLUMN = 1.5  # Times the gain of a further cut: fewer lines to read, at no cost in fidelity.
MOST_POINTS = 9  # For one condition. Past one digit, rounding has nothing left to lose.
POINT_PRICE = 0.2  # Of MIN_GAIN, for each point of the heaviest condition: ties go to small points.

# The logistic fit behind a table. Its losses are in instances.
FIT_ROUNDS = 5  # And one for every four conditions, since a round adds only some.
FIRST_CONDITIONS, GROWTH = 6, 1.6  # Added in a round: the quadratic holds only near the last fit.
ROUND_GAIN, NEWTON_GAIN = 0.001, 0.002  # Shares of the loss. Less is lost in rounding to points.
RIDGE = 0.3  # Keeps weights finite where conditions part the classes exactly.
LEAST_CURVATURE = 0.1  # Of an instance's slope, or one far on the wrong side asks for a huge step.
SAMPLED_BELOW, MOST_SAMPLED = 0.05, 30_000  # Instances of less curvature are sampled, for speed.
SHORTLIST = 40  # Candidates whose products with one another are computed in a round.
LEAST_MOVE = 2.0  # Twice the loss that a move must save: Akaike's price for a parameter.

# Finishing.
SIGNIFICANT, LONG_TEST = 3, 5  # Standard errors by which a cut of a longer test must gain to leave
# the grid, where seeds agree. A short test's cut is more often the model's own, and needs one.
ROUNDING_SLACK = 2  # Times MIN_GAIN: a round threshold is worth about as much as two conditions.
ROWS_FOR_EVERY_LEAF = 200  # With fewer, a region that holds no row may still be a real one.
